// A small software renderer, for the window and for screenshots alike.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "../city/map.hpp"

namespace traffic {

struct Camera {
    Point centre;
    double zoom = 7.2; ///< Pixels to a metre.
    int width = 1600;
    int height = 900;

    friend bool operator==(const Camera&, const Camera&) = default;

    [[nodiscard]] Point to_map(Point pixel) const {
        return centre + (pixel - Point{width / 2.0, height / 2.0}) * (1 / zoom);
    }

    [[nodiscard]] Point to_pixel(Point place) const {
        return (place - centre) * zoom + Point{width / 2.0, height / 2.0};
    }

    /// Whether anything within `reach` metres of the place can be in view.
    [[nodiscard]] bool sees(Point place, double reach) const;
};

/// A rectangle with rounded corners, in metres. Its length runs the way that it faces.
struct Box {
    Pose pose;
    double length = 0;
    double width = 0;
    double rounding = 0;
};

inline Box disc(Point centre, double diameter) {
    return {{centre}, diameter, diameter, diameter / 2};
}

/// The colour `share` of the way from one 0xRRGGBB to another.
[[nodiscard]] std::uint32_t blend(std::uint32_t from, std::uint32_t to, double share);

class Canvas {
public:
    /// Starts a picture of one colour.
    void clear(const Camera& camera, std::uint32_t rgb);

    /// With smooth edges, which `blur` widens by so many metres.
    void fill(const Box& box, std::uint32_t rgb, double opacity = 1, double blur = 0);

    [[nodiscard]] const Camera& camera() const { return camera_; }

    /// 0xRRGGBB, row by row.
    [[nodiscard]] std::span<const std::uint32_t> pixels() const { return pixels_; }

private:
    Camera camera_;
    std::vector<std::uint32_t> pixels_;
};

} // namespace traffic

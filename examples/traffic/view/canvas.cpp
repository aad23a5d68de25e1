#include "canvas.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace traffic {

bool Camera::sees(Point place, double reach) const {
    return std::abs(place.x - centre.x) < width / zoom / 2 + reach &&
           std::abs(place.y - centre.y) < height / zoom / 2 + reach;
}

std::uint32_t blend(std::uint32_t from, std::uint32_t to, double share) {
    // Steps of 1/32 look smooth, and the few colours that they make compress well.
    const auto part = static_cast<std::uint32_t>(share * 65) / 2;
    const auto mix = [&](std::uint32_t mask) {
        return ((from & mask) * (32 - part) + (to & mask) * part) / 32 & mask;
    };
    return mix(0xFF00FF) | mix(0x00FF00);
}

void Canvas::clear(const Camera& camera, std::uint32_t rgb) {
    camera_ = camera;
    pixels_.assign(static_cast<std::size_t>(camera.width) * static_cast<std::size_t>(camera.height),
                   rgb);
}

// A pixel's colour follows from its distance to the outline. That distance also tells how many of
// the pixels after it are wholly inside or wholly outside.
void Canvas::fill(const Box& box, std::uint32_t rgb, double opacity, double blur) {
    const Point centre = camera_.to_pixel(box.pose.centre);
    const Point axis = box.pose.forward;
    const Point half = Point{box.length, box.width} * (camera_.zoom / 2);
    const double radius = std::min({box.rounding * camera_.zoom, half.x, half.y});
    const double edge = 1 + blur * camera_.zoom;
    const double strength = opacity * std::min(1.0, 2 * std::min(half.x, half.y));

    const auto distance = [&](Point offset) {
        const double x = std::abs(offset.x * axis.x + offset.y * axis.y) - half.x + radius;
        const double y = std::abs(offset.y * axis.x - offset.x * axis.y) - half.y + radius;
        return (x > 0 && y > 0 ? std::sqrt(x * x + y * y) : std::max(x, y)) - radius;
    };
    const auto within = [](double pixel, int size) {
        return static_cast<int>(std::clamp(pixel, 0.0, static_cast<double>(size)));
    };
    const double reach_x = std::abs(axis.x) * half.x + std::abs(axis.y) * half.y + edge / 2;
    const double reach_y = std::abs(axis.y) * half.x + std::abs(axis.x) * half.y + edge / 2;
    const int left = within(centre.x - reach_x + 0.5, camera_.width);
    const int right = within(centre.x + reach_x + 0.5, camera_.width);
    const int top = within(centre.y - reach_y + 0.5, camera_.height);
    const int bottom = within(centre.y + reach_y + 0.5, camera_.height);

    for (int y = top; y < bottom; ++y) {
        std::uint32_t* const row = pixels_.data() + y * camera_.width;
        for (int x = left; x < right;) {
            const double away = distance(Point{x + 0.5, y + 0.5} - centre);
            const double cover = std::clamp(0.5 - away / edge, 0.0, 1.0) * strength;
            const int end = std::min(right, x + 1 + within(std::abs(away) - edge / 2, right));
            if (cover >= 1) {
                std::fill(row + x, row + end, rgb);
            } else if (cover > 0) {
                std::transform(row + x, row + end, row + x,
                               [&](std::uint32_t under) { return blend(under, rgb, cover); });
            }
            x = end;
        }
    }
}

} // namespace traffic

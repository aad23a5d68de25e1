#pragma once

#include <varve/world.hpp>

#include "canvas.hpp"

namespace traffic {

/// Close up on the middle of the city.
[[nodiscard]] Camera opening_view(const varve::World& world);

/// Draws one city. It only reads the world, so watching cannot change the result.
class Painter {
public:
    explicit Painter(const varve::World& world) : world_(world) {}

    /// Valid until the next call.
    const Canvas& paint(const Camera& camera);

private:
    const varve::World& world_;
    Canvas scenery_; // Kept for as long as the camera stands still.
    Canvas frame_;
};

} // namespace traffic

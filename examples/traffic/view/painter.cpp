#include "painter.hpp"

#include <cstdint>

#include "layers.hpp"

namespace traffic {

namespace {

constexpr std::uint32_t asphalt = 0x3D434F;
constexpr std::uint32_t beyond = 0x1B2029;

// Streets run on past the edges, where they wrap round, and this covers what sticks out.
void paint_surround(Canvas& canvas, Point size) {
    constexpr double far = 1e6;
    for (const Point centre : {Point{-far / 2, 0}, Point{size.x + far / 2, 0}}) {
        canvas.fill({{centre}, far, far}, beyond);
    }
    for (const Point centre : {Point{0, -far / 2}, Point{0, size.y + far / 2}}) {
        canvas.fill({{centre}, far, far}, beyond);
    }
}

} // namespace

Camera opening_view(const varve::World& world) {
    const Map map(world);
    return {.centre = map.size() * 0.5 + Point{map.pitch().x / 2, 0}};
}

const Canvas& Painter::paint(const Camera& camera) {
    if (scenery_.pixels().empty() || scenery_.camera() != camera) {
        scenery_.clear(camera, asphalt);
        paint_scenery(scenery_, world_);
    }
    frame_ = scenery_;
    paint_traffic(frame_, world_);
    paint_surround(frame_, Map(world_).size());
    return frame_;
}

} // namespace traffic

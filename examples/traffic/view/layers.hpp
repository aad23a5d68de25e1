// The layers of a picture, from the ground up.
#pragma once

#include <cstdint>

#include <varve/world.hpp>

#include "canvas.hpp"

namespace traffic {

inline constexpr std::uint32_t shadow = 0x141A2B;

/// Below this zoom, markings and other small things are left out.
inline constexpr double detail_zoom = 1.5;

/// Calls `visit(lane, shift)` for the lanes near the view. One that wraps round an edge is visited
/// again, with the shift that takes it to the other side.
template <class Visit>
void each_lane_in_view(const Camera& camera, const varve::World& world, Visit visit) {
    const Map map(world);
    const Grid& grid = world.resource<Grid>();
    const Point size = map.size();
    const double reach = map.pitch().x + map.pitch().y;
    world.each([&](const Site& site, const Entrances& entrances) {
        const auto visit_street = [&](const Street& street, Point shift) {
            if (camera.sees(map.centre_of(site) + shift, reach)) {
                for (const varve::Entity lane : street) {
                    visit(lane, shift);
                }
            }
        };
        visit_street(entrances.streets[0], {});
        visit_street(entrances.streets[1], {});
        if (site.column == 0 || site.column == grid.columns - 1) {
            visit_street(entrances.streets[0], {site.column == 0 ? size.x : -size.x, 0});
        }
        if (site.row == 0 || site.row == grid.rows - 1) {
            visit_street(entrances.streets[1], {0, site.row == 0 ? size.y : -size.y});
        }
    });
}

/// Streets, markings and blocks: all that never changes.
void paint_scenery(Canvas& canvas, const varve::World& world);

void paint_traffic(Canvas& canvas, const varve::World& world);

} // namespace traffic

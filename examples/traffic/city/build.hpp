#pragma once

#include <cstdint>
#include <span>

#include <varve/world.hpp>

#include "design.hpp"

namespace traffic {

/// Each lane must be at least 48 m long, and a vehicle at most 11 m.
struct Plan {
    std::int32_t cars = 0;
    std::uint64_t seed = 1;
    Layout layout = built_in_design().layout;
    std::span<const VehicleKind> kinds = built_in_design().kinds;
};

/// Fills a world with a city that is large enough for the cars. Import `Traffic` first.
void build_city(varve::World& world, const Plan& plan);

/// Gives a running city the design's timings, engines and paints. False, with nothing changed, if
/// its streets or its bodies differ, which only a new city can have.
bool retune_city(varve::World& world, const Design& design);

} // namespace traffic

#pragma once

#include <cstdint>
#include <span>

#include <varve/world.hpp>

#include "plan.hpp"

namespace traffic {

/// Each lane must be at least 48 m long, and a vehicle at most 11 m.
struct Plan {
    std::int32_t cars = 0;
    std::uint64_t seed = 1;
    Layout layout{};
    std::span<const VehicleKind> kinds = vehicle_kinds;
};

/// Fills a world with a city that is large enough for the cars. Import `Traffic` first.
void build_city(varve::World& world, const Plan& plan);

} // namespace traffic

#pragma once

#include <vector>

#include <varve/result.hpp>
#include <varve/world.hpp>

#include "plan.hpp"

namespace traffic {

/// What a script such as city.flecs says.
struct Design {
    Layout layout{};
    std::vector<VehicleKind> kinds;
};

/// From a world in which such a script has run. Fails for values that the systems cannot drive
/// with.
varve::Result<Design> read_design(const varve::World& scene);

/// That of the city.flecs which the program was built with.
const Design& built_in_design();

} // namespace traffic

#pragma once

#include <string_view>

#include <varve/snapshot.hpp>

#include "world/state.hpp"

namespace varve::detail {

// Throws unless the world's ids and order can be replaced now.
void check_restorable(const WorldState& world, std::string_view verb);

// A restore without its checks and its observers.
void put_back(WorldState& world, const Snapshot& snapshot);

} // namespace varve::detail

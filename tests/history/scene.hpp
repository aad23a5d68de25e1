// A world with some of every kind of state, and a way to compare states without the hash.
#pragma once

#include <string>

#include <varve/history.hpp>

#include "support/fixtures.hpp"

namespace varve::test {

// Several tables and pages, with free ids, disabled values and resources. It can be hashed.
// Returns the live entities, which all have a `Position` and a `Velocity`.
Ids populate(World& world);

// Changes every kind of state, and makes new tables. `round` picks the entities.
void churn(World& world, int round);

// Ids in iteration order with their values and enabled bits, and the resources.
std::string contents(const World& world);
std::string contents(const Snapshot& snapshot);

// Enough to use up the free ids of a populated world.
Ids spawn_some(World& world);

} // namespace varve::test

// A world and a schedule that are drawn from a seed.
#pragma once

#include <cstdint>

#include <varve/schedule.hpp>

namespace varve::test {

// Registers the components, each with a storage that the seed picks, and spawns the first entities.
void populate(World& world, std::uint32_t seed);

// Adds one system of every kind and some more, in an order and with options that the seed picks.
// They keep all their state in the world.
void add_random_systems(Schedule& schedule, std::uint32_t seed);

// Takes one tick, whose length depends on its number, and returns the state hash.
std::uint64_t advance(World& world, Schedule& schedule);

} // namespace varve::test

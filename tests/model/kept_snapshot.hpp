// A snapshot with what it should hold, and the checks of it and of worlds made from it.
#pragma once

#include <cstdint>
#include <vector>

#include <varve/history.hpp>

#include "model/trial.hpp"

namespace varve::model {

struct KeptSnapshot {
    Snapshot snapshot;
    /// Without transient values, and with the ids that buffers held free.
    Model model;
    std::vector<Entity> order;
    std::uint64_t hash = 0;
};

/// The rows of several uncached queries, one after another.
std::vector<Entity> order_of(World& world);

/// Compares all that can be read of the snapshot with the rest of `kept`.
void compare_snapshot(const KeptSnapshot& kept);

/// The same, for a world with no transient values.
void compare_copy(World& world, const KeptSnapshot& kept);

void compare_diff(const Diff& found, const KeptSnapshot& before, const KeptSnapshot& after);

} // namespace varve::model

#pragma once

#include <cstdint>
#include <optional>

#include <varve/history.hpp>
#include <varve/schedule.hpp>

namespace varve::detail::inspector {

/// What an edit may change. Only the thread that calls `update` uses it.
struct Controls {
    World& world;
    History& history;
    Schedule* schedule = nullptr;

    /// Calls of `update`, which number the ticks of a program that has no schedule.
    std::uint64_t updates = 0;
    /// During a single step, the schedule is paused again once it has left this tick.
    std::optional<std::uint64_t> stepping_from{};
    std::uint64_t further_steps = 0; ///< Those asked for during that one.
    bool world_changed = false;
};

} // namespace varve::detail::inspector

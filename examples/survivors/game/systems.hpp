// The rules of the game, a file for each function. Game calls them in this order.
#pragma once

#include <varve/schedule.hpp>

#include "components.hpp"

namespace survivors {

void add_movement(varve::Schedule& schedule);
void add_combat(varve::Schedule& schedule);
void add_rewards(varve::Schedule& schedule);
void add_waves(varve::Schedule& schedule);
void add_hud(varve::Schedule& schedule);

/// Lays out a HUD that the script has just made, without waiting for a tick.
void refresh_hud(varve::Schedule& schedule);

/// Movement and combat take two steps a tick, so that a quick shot cannot jump over a small foe.
inline constexpr double step = 0.5 / ticks_per_second;

/// The arena stands still while an upgrade is chosen, and once the game is over.
inline bool is_playing(varve::Res<const Run> run) {
    return run->stage == Stage::playing;
}

} // namespace survivors

// Whether the entities that components refer to are what the systems take them for. A script, a
// save or the inspector can get that wrong. Both functions throw varve::Error for the first
// mistake.
#pragma once

#include <varve/varve.hpp>

namespace survivors {

/// What the script has made.
void check_design(const varve::World& world);

/// That, and the game in progress.
void check_game(const varve::World& world);

} // namespace survivors

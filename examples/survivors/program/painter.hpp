#pragma once

#include "../game/game.hpp"
#include "canvas.hpp"

namespace survivors {

/// It only reads the game, so a window makes no difference to the hash.
Canvas paint(const Game& game);

} // namespace survivors

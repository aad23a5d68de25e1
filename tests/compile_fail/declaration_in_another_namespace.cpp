// error: in its own namespace or in varve
#include <varve/reflect.hpp>

namespace game {

struct Score {
    int value;
};

} // namespace game

VARVE_REFLECT(game::Score, "game.Score", value);

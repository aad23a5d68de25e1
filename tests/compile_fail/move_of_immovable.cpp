// error: an immovable component needs emplace
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.spawn(Pinned(1));
}

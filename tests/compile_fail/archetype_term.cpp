// error: match an archetype by With<Archetype>
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.query<Archetype<Position>>();
}

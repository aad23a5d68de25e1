// error: terms cannot be nested or const
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.query<AnyOf<Frozen, Related<Enemy>>>();
}

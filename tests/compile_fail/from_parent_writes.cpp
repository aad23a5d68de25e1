// error: use FromParent<const T>
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.query<Position, FromParent<Position>>();
}

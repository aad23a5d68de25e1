// error: a pointer or an array cannot be a component
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world, Position (&positions)[3]) {
    world.spawn(positions);
}

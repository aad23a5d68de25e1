// error: a component must be a class or an enum
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.spawn(1.5F);
}

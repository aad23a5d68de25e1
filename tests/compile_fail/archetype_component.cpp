// error: an Archetype is a list of components, not a component
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.add<Archetype<Position>>(world.spawn());
}

// error: the archetype has no such component
#include <vector>

#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world, std::vector<Entity>& ids) {
    world.allocate<Archetype<Position>>(ids).write(std::vector<Mass>(ids.size()));
}

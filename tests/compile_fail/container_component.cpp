// error: a standard container cannot be a component
#include <vector>

#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world, std::vector<Entity>& ids) {
    world.spawn_batch(ids, std::vector<Position>(ids.size()));
}

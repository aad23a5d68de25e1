// error: an entity cannot be given the same component twice
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.spawn(Position{}, Position{});
}

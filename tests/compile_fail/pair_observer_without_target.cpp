// error: then the target for a relation
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.relations().on_add<Health>([](Entity, const Health&) {}).release();
}

// error: A component's value is a const T&
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.on_set<Position>([](Entity, Position&) {}).release();
}

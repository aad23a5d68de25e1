// error: takes only filters as template arguments
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.each<Velocity>([](Position&) {});
}

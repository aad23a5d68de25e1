// error: Changed and Added need a query that is kept
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.each<Changed<Position>>([](const Position&) {});
}

// error: one span for each data term
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.query<Position>().each_span([](Position&) {});
}

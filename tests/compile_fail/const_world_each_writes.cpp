// error: a const world gives only const components
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(const World& world) {
    world.each([](Position&) {});
}

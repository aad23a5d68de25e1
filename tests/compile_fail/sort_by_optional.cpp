// error: only by a data term that is not optional
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.query<Optional<Mass>>().group_by<Mass>([](const Mass& mass) { return mass.kg; });
}

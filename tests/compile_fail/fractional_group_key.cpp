// error: a group key must be an integer or an enum
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.query<Mass>().group_by<Mass>([](const Mass& mass) { return mass.kg / 2.0; });
}

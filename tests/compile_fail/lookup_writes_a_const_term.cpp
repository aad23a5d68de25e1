// error: is not a non-const data term of this query
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    world.query<const Position>().get_mut<Position>(Entity{});
}

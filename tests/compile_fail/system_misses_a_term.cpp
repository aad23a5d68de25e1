// error: one argument for each data term of its query
#include <varve/schedule.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(Schedule& schedule, World& world) {
    schedule.add("move", world.query<Position, Velocity>(), [](Position&) {});
}

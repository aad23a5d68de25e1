// error: Schedule::add takes only filters as template arguments
#include <varve/schedule.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(Schedule& schedule) {
    schedule.add<Velocity>("move", [](Position&) {});
}

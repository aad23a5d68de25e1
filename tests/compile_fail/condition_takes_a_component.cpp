// error: a condition has no rows
#include <varve/schedule.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(System system) {
    system.run_if([](const Position&) { return true; });
}

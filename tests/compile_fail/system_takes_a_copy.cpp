// error: a system must not take a component by value
#include <varve/schedule.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(Schedule& schedule) {
    schedule.add("move", [](Position) {});
}

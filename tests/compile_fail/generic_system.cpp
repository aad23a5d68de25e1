// error: spell out the parameter types
#include <varve/schedule.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(Schedule& schedule) {
    schedule.add("move", [](auto&) {});
}

// error: a condition must return a bool
#include <varve/schedule.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(System system) {
    system.run_if([](Time) {});
}

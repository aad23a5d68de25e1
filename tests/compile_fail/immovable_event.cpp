// error: needs a type that is movable and not const
#include <varve/schedule.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(Schedule& schedule) {
    schedule.add("send", [](EventWriter<Pinned>) {});
}

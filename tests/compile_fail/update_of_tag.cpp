// error: a tag has no value to update
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(Commands& commands) {
    commands.update<Frozen>(Entity{}, [](Frozen&) {});
}

// error: the claim does not cover this
#include <varve/shared_world.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(SharedWorld& shared) {
    shared.access<Read<Position>>().each([](Position&) {});
}

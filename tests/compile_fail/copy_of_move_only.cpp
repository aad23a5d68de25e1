// error: this component cannot be copied: move it in
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world, Owned& owned) {
    world.spawn(owned);
}

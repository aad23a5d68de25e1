// error: this component has no default value
#include <varve/varve.hpp>

#include "support/components.hpp"

using namespace varve;
using namespace varve::test;

void misuse(World& world) {
    struct Needy {
        explicit Needy(int);
        int value;
    };
    world.add<Needy>(world.spawn());
}

// error: declare a type before its first use
#include <varve/reflect.hpp>
#include <varve/varve.hpp>

struct Late {
    int value;
};

void misuse(varve::World& world) {
    world.spawn(Late{});
}

VARVE_REFLECT(Late, "Late", value);

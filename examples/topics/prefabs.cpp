// Ships made from a template, each with a turret of its own and a top speed that they share.
#include <array>
#include <cstdio>

#include <varve/varve.hpp>

namespace {

struct Hull {
    int points;
};
struct TopSpeed {
    int knots;
};
struct Gunner {
    varve::Entity turret;
};

} // namespace

int main() {
    varve::World world;
    varve::Prefabs prefabs = world.prefabs();
    world.component<TopSpeed>({.on_instantiate = varve::OnInstantiate::share});
    world.component<Gunner>({.entity_fields = {&Gunner::turret}});

    const varve::Entity turret = world.spawn(Hull{20});
    const varve::Entity frigate =
        world.spawn(varve::Prefab{}, Hull{100}, TopSpeed{30}, Gunner{turret});
    world.hierarchy().attach(turret, frigate);
    prefabs.add_slot(frigate, turret);

    const varve::Entity ironclad = prefabs.variant(frigate);
    world.set(ironclad, Hull{250});

    std::array<varve::Entity, 2> patrol;
    prefabs.instantiate(frigate, patrol);
    const varve::Entity flagship = prefabs.instantiate(ironclad);

    const auto show = [&](const char* title) {
        std::puts(title);
        for (const varve::Entity ship : {patrol[0], patrol[1], flagship}) {
            std::printf("  hull %d, %d knots\n", world.get<Hull>(ship).points,
                        world.get<TopSpeed>(ship).knots);
        }
    };
    show("As built:");

    // Hull was copied, so its edit is for later ships. TopSpeed is shared until overridden.
    prefabs.override<TopSpeed>(patrol[1]).knots -= 10;
    world.set(frigate, Hull{120});
    world.set(frigate, TopSpeed{35});
    show("After the prefab was edited:");

    if (world.get<Gunner>(flagship).turret == prefabs.slot(flagship, turret)) {
        std::puts("The flagship's gunner has the flagship's own turret");
    }
    if (prefabs.is_a(flagship, frigate)) {
        std::puts("The flagship is a kind of frigate");
    }
    std::printf("Queries skip prefabs: %zu hulls\n", world.count<Hull>());
}

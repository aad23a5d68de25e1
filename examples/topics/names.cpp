// Finding entities by dotted paths, as a console or a level file would.
#include <cstdio>

#include <varve/varve.hpp>

int main() {
    varve::World world;
    varve::Names names = world.names();

    const varve::Entity ship = world[world.spawn()].set_name("ship");
    const varve::Entity bow = world[world.spawn()].attach(ship).set_name("bow");
    const varve::Entity stern = world[world.spawn()].attach(ship).set_name("stern");

    // A name need only differ from those of its siblings.
    const varve::Entity front_gun = world[world.spawn()].attach(bow).set_name("gun");
    const varve::Entity rear_gun = world[world.spawn()].attach(stern).set_name("gun");

    for (const char* path : {"ship.bow.gun", "ship.stern.gun", "ship.mast"}) {
        const varve::Entity found = names.find(path);
        std::printf("%s: %s\n", path, found ? "found" : "not found");
    }

    // A path can start at any entity.
    names.set(names.find(ship, "stern.gun"), "gun 8.8");
    std::printf("A dot in a name is escaped: %s\n", names.path(rear_gun).c_str());

    world.hierarchy().attach(front_gun, stern);
    std::printf("A path follows the hierarchy: %s\n", names.path(front_gun).c_str());

    // A duplicate would throw, so ask first about a name that a player typed.
    if (names.find_child(stern, "gun")) {
        std::puts("The stern already has a gun");
    }
}

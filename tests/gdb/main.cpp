// The program whose core dump the sessions of this folder examine.
#include <varve/handle.hpp>
#include <varve/history.hpp>
#include <varve/result.hpp>
#include <varve/shared_world.hpp>
#include <varve/varve.hpp>

#include <csignal>
#include <cstdint>
#include <utility>
#include <vector>

struct Position {
    float x, y;
};

namespace game {

struct Health {
    int points;
};

struct Fuel {
    int litres;
};

struct Burning {
    int ticks;
};

struct Target {
    varve::Entity entity;
};

struct Player {};

struct Clock {
    int tick;
};

template <class T>
struct Boxed {
    explicit Boxed(T first) : value(first) {}
    T value;
};

} // namespace game

namespace {

struct Unlinked {
    int secret;
};

} // namespace

int main() {
    struct Local {
        int secret;
    };

    varve::World world;
    const varve::ComponentId position = world.component<Position>();
    world.component<game::Health>({.name = "Health", .storage = varve::Storage::interleaved});
    world.component<game::Fuel>({.storage = varve::Storage::interleaved});
    world.component<game::Burning>({.storage = varve::Storage::sparse});
    world.component<game::Target>({.storage = varve::Storage::stable});
    const varve::ComponentId colour = world.component({.name = "Colour", .size = 3});
    world.component<Local>({.name = "Local"});
    world.component<Unlinked>({.name = "Unlinked"});
    world.set_resource(game::Clock{12});

    // These put the others on a later page of records and of rows.
    std::vector<varve::Entity> crowd(4200);
    world.spawn_batch(crowd, Position{1, 1}, game::Health{1}, game::Fuel{1});
    const varve::Entity dead = crowd[7];
    world.destroy(dead);
    const varve::Entity bare = world.spawn();

    const varve::Entity ship = world.spawn(Position{3, 4}, game::Health{70}, game::Fuel{9});
    world.set(ship, game::Burning{5});
    world.disable<game::Fuel>(ship);
    world.names().set(ship, "ship");

    const varve::Entity turret =
        world.spawn(game::Target{bare}, game::Player{}, game::Boxed<int>(6), Local{8}, Unlinked{9});
    const std::uint8_t orange[] = {0xff, 0x80, 0x00};
    world.set(turret, colour, orange);
    world.hierarchy().attach(turret, ship);
    world.names().set(turret, "turret");

    // The second snapshot shares most of its blocks with the first.
    const varve::Snapshot first = varve::snapshot(world);
    world.assign(ship, game::Health{60});
    const varve::Snapshot second = varve::snapshot(world);
    world.assign(ship, game::Health{50});

    varve::SharedWorld shared;
    shared.spawn(Position{5, 6});

    varve::World moved;
    const varve::World empty = std::move(moved);
    const varve::Snapshot blank;
    const varve::Result<void> done;
    const varve::Result<varve::Entity> found = ship;
    const varve::Result<int> failed = varve::Failure{varve::Errc::io, "no such file"};
    [[maybe_unused]] const varve::Entity nobody;
    [[maybe_unused]] const varve::ComponentId nothing;
    [[maybe_unused]] const varve::Handle handle = world[ship];
    [[maybe_unused]] const varve::Handle stale = world[dead];
    [[maybe_unused]] const varve::Ref<Position> ref = world.ref<Position>(ship);
    [[maybe_unused]] const varve::World& reference = world;
    [[maybe_unused]] const std::uintptr_t garbage = 8;

    std::raise(SIGTRAP);
    return position ? 0 : 1;
}

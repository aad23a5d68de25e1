#include "game.hpp"

namespace rollback {
namespace {

struct Position {
    int x, y;
};

struct Velocity {
    int x, y;
};

struct Ship {
    std::size_t player;
    int fuel;
};

void launch(varve::Commands& commands, std::size_t player, int fuel) {
    commands.spawn(Position{}, Velocity{}, Ship{player, fuel});
}

} // namespace

varve::World make_world() {
    constexpr int rocks = 90'000;
    constexpr int ships_each = 5'000;

    varve::World world;
    // Names make the hash independent of how a compiler spells the types.
    world.component<Position>({.name = "Position"});
    world.component<Velocity>({.name = "Velocity"});
    world.component<Ship>({.name = "Ship"});

    varve::Commands commands(world);
    for (int rock = 0; rock < rocks; ++rock) {
        commands.spawn(Position{rock % 300, rock / 300});
    }
    for (std::size_t player = 0; player < players; ++player) {
        for (int ship = 0; ship < ships_each; ++ship) {
            launch(commands, player, 1 + ship % 500);
        }
    }
    commands.apply();
    return world;
}

void step(varve::World& world, const Inputs& inputs) {
    // Steering burns fuel, so a wrong prediction also destroys and spawns the wrong entities.
    varve::Commands commands(world);
    world.each([&](varve::Entity entity, Ship& ship, Velocity& velocity) {
        const Input input = inputs[ship.player];
        velocity.x += input.x;
        velocity.y += input.y;
        ship.fuel -= input.x * input.x + input.y * input.y;
        if (ship.fuel <= 0) {
            commands.destroy(entity);
            launch(commands, ship.player, 500);
        }
    });
    commands.apply();

    world.each([](Position& position, const Velocity& velocity) {
        position.x += velocity.x;
        position.y += velocity.y;
    });
}

} // namespace rollback

#include <cstdlib>
#include <string_view>
#include <vector>

#include <varve/history.hpp>
#include <varve/schedule.hpp>

#include "no_exceptions/check.hpp"
#include "support/components.hpp"

namespace varve::test {
namespace {

struct Movement {
    Movement(World& /*world*/, Schedule& schedule) {
        const auto move = [](Position& position, const Velocity& velocity, Commands& commands,
                             EventWriter<Health> healed) {
            position.x += velocity.x;
            commands.spawn(Enemy{});
            healed.send({1});
        };
        schedule.add("move", move).parallel().fixed(0.5);
    }
};

void pass_if_expected(const Error& error) {
    CHECK(error.code() == Errc::undeclared_access);
    CHECK(std::string_view(error.what()).find("meddle") != std::string_view::npos);
    std::_Exit(EXIT_SUCCESS);
}

void use_a_schedule() {
    World world;
    std::vector<Entity> ids(5000);
    world.spawn_batch(ids, Position{}, Velocity{3});
    Schedule schedule(world, {.threads = 2, .always_use_threads = true});
    schedule.import_module<Movement>();
    const Snapshot start = snapshot(world);
    schedule.tick(1);
    restore(world, start);
    schedule.tick(1);

    CHECK(schedule.ticks() == 1);
    CHECK(world.get<Position>(ids.back()).x == 6);
    CHECK(world.count<Enemy>() == 2 * ids.size());
    CHECK(schedule.events<Health>().size() == 2 * ids.size());
    CHECK(validate(world));

    set_error_handler(pass_if_expected);
    schedule.add("meddle", [&world] { world.spawn(); });
    schedule.tick(1);
}

} // namespace
} // namespace varve::test

int main() {
    varve::test::use_a_schedule();
    return EXIT_FAILURE;
}

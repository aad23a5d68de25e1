#include <string>
#include <vector>

#include <varve/varve.hpp>

#include "no_exceptions/check.hpp"
#include "support/components.hpp"

namespace varve::test {
namespace {

void use_a_world(Storage storage) {
    World world;
    world.component<Position>({.storage = storage});
    world.component<Name>({.storage = storage});
    world.set_resource(Mass{2});

    std::vector<Entity> ids(5000);
    world.spawn_batch(ids, Position{}, Velocity{3});
    world[ids[0]].emplace<Name>("Ada").add<Frozen>();
    const auto changed = world.query<Changed<Position>>();
    changed.each([] {});

    Commands commands(world);
    for (auto [entity, position, velocity] : world.query<Position, const Velocity, Frozen>()) {
        position.x += velocity.x * world.resource<Mass>().kg;
        commands.remove<Velocity>(entity);
    }
    commands.destroy(ids[1]);
    commands.apply();
    world.shrink();

    CHECK(world.get<Position>(ids[0]).x == 6);
    CHECK(world.get<Name>(ids[0]).text == "Ada");
    CHECK(world.count<Velocity>() == ids.size() - 2);
    CHECK(changed.count() == 1);
    CHECK(world.try_get<Position>(ids[1]) == nullptr);
    CHECK(validate(world));
}

} // namespace
} // namespace varve::test

int main() {
    using varve::Storage;
    for (const Storage storage :
         {Storage::table, Storage::interleaved, Storage::sparse, Storage::stable}) {
        varve::test::use_a_world(storage);
    }
}

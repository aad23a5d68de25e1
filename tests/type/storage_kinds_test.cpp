#include <cstdint>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

std::uintptr_t address(const void* value) {
    return reinterpret_cast<std::uintptr_t>(value);
}

using StorageKinds = WorldTest;

TEST_F(StorageKinds, TableKeepsEachComponentInAColumn) {
    const Ids ids = spawn_movers(world, 2);
    EXPECT_EQ(world.try_get<Position>(ids[1]), world.try_get<Position>(ids[0]) + 1);
}

TEST_F(StorageKinds, InterleavedKeepsAnEntitysValuesSideBySide) {
    register_components(world, Storage::interleaved);
    const Entity entity = world.spawn(Health{}, Velocity{}, Mass{});
    const std::uintptr_t health = address(world.try_get<Health>(entity));
    const std::uintptr_t mass = address(world.try_get<Mass>(entity));
    EXPECT_EQ(health < mass ? mass - health : health - mass, sizeof(int));
}

TEST_F(StorageKinds, SparseNeverMovesTheEntity) {
    world.component<Health>({.storage = Storage::sparse});
    const Ids ids = spawn_movers(world, 3);
    const Position* place = world.try_get<Position>(ids[0]);
    world.set(ids[0], Health{});
    EXPECT_EQ(world.try_get<Position>(ids[0]), place);
    world.remove<Health>(ids[0]);
    EXPECT_EQ(visited(world.query<Position>()), ids);
}

TEST_F(StorageKinds, SparseComponentsAreListedLast) {
    const ComponentId sparse = world.component<Health>({.storage = Storage::sparse});
    ComponentId last;
    for (const ComponentValue value : world.components(world.spawn(Health{}, Mass{}, Enemy{}))) {
        last = value.id;
    }
    EXPECT_EQ(last, sparse);
}

TEST_F(StorageKinds, StableNeverMovesTheValue) {
    register_components(world, Storage::stable);
    const Ids ids = spawn_movers(world, many);
    const Entity entity = ids.back();
    const Position* place = world.try_get<Position>(entity);
    world.add<Enemy>(entity);
    world.set(entity, Position{1, 2});
    world.set_batch(ids, Position{3, 4});
    Commands commands(world);
    commands.set(entity, Position{5, 6});
    commands.remove<Velocity>(entity);
    commands.apply();
    world.destroy_batch({ids.data(), ids.size() - 1});
    world.shrink();
    ASSERT_EQ(world.try_get<Position>(entity), place);
    EXPECT_EQ(place->y, 6);
}

TEST_F(StorageKinds, StableHoldsImmovableValuesByEveryRoute) {
    world.component<Pinned>({.storage = Storage::stable});
    const Ids ids = spawn_movers(world, 3);
    world.emplace<Pinned>(ids[0], 1);
    world.add<Pinned>(ids[1]);
    Commands commands(world);
    commands.emplace<Pinned>(ids[2], 2);
    commands.update<Pinned>(ids[2], [](Pinned& pinned) { pinned.value += 10; });
    commands.apply();
    world.clear<Velocity>();
    EXPECT_EQ(world.get<Pinned>(ids[0]).value, 1);
    EXPECT_EQ(world.get<Pinned>(ids[1]).value, 0);
    EXPECT_EQ(world.get<Pinned>(ids[2]).value, 12);
}

TEST_F(StorageKinds, ARefFollowsAnImmovableValueThatIsReplaced) {
    world.component<Pinned>({.storage = Storage::stable});
    const Entity entity = world.spawn();
    world.emplace<Pinned>(entity, 1);
    Ref<Pinned> ref = world.ref<Pinned>(entity);
    world.emplace<Pinned>(entity, 2);
    EXPECT_EQ(ref.get().value, 2);
}

TEST_F(StorageKinds, AllFourMixOnOneEntity) {
    world.component<Health>({.storage = Storage::interleaved});
    world.component<Mass>({.storage = Storage::sparse});
    world.component<Counted>({.storage = Storage::stable});
    const Entity first = world.spawn(Velocity{1}, Health{2}, Mass{3}, Counted(4));
    world.spawn(Velocity{5}, Health{6}, Mass{7}, Counted(8));
    world.destroy(first);
    int digits = 0;
    world.each([&](const Velocity& v, const Health& h, const Mass& m, const Counted& c) {
        digits += v.x * 1000 + h.hp * 100 + m.kg * 10 + c.value();
    });
    EXPECT_EQ(digits, 5678);
}

} // namespace
} // namespace varve::test

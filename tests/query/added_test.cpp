#include "support/fixtures.hpp"

namespace varve::test {
namespace {

Query<Added<Health>> watch_additions(World& world) {
    auto watcher = world.query<Added<Health>>();
    visited(watcher);
    return watcher;
}

STORAGE_SUITE(Additions);

TEST_P(Additions, TheFirstRunMatchesAllAndTheNextNothing) {
    const Ids ids = {world.spawn(Health{}), world.spawn(Health{}, Enemy{})};
    world.spawn(Enemy{});
    const auto watcher = world.query<Added<Health>>();
    EXPECT_EQ(watcher.count(), 2U);
    EXPECT_EQ(matches(watcher), ids);
    EXPECT_EQ(matches(watcher), Ids{});
}

TEST_P(Additions, EveryWayToGainAComponentCounts) {
    world.spawn(Health{});
    Ids ids = spawn_movers(world, 6);
    const auto watcher = watch_additions(world);
    world.set(ids[0], Health{});
    world.add<Health>(ids[1]);
    world.emplace<Health>(ids[2], 1);
    world.set_batch({&ids[3], 1}, Health{});
    Commands commands(world);
    commands.set(ids[4], Health{});
    commands.update<Health>(ids[5], [](Health&) {});
    ids.push_back(commands.spawn(Health{}));
    commands.apply();
    ids.push_back(world.spawn(Health{}));
    ids.resize(ids.size() + 100);
    world.spawn_batch({&ids[8], 100}, Health{});
    EXPECT_EQ(matches(watcher), sorted(ids));
}

TEST_P(Additions, WritesTogglesAndMovesDoNotCount) {
    Ids ids(100);
    world.spawn_batch(ids, Health{});
    const auto watcher = watch_additions(world);
    world.set(ids[0], Health{1});
    world.set_batch(every_nth(ids, 2), Health{2});
    world.disable<Health>(ids[1]);
    world.add<Health>(ids[1]);
    visited(world.query<Health>());
    world.set_batch(every_nth(ids, 3), Enemy{});
    world.destroy(ids[4]);
    EXPECT_EQ(matches(watcher), Ids{});
}

TEST_P(Additions, FollowTheirEntitiesThroughMoves) {
    Ids old(100);
    world.spawn_batch(old, Health{});
    const auto watcher = watch_additions(world);
    const Ids fresh = {world.spawn(Health{}), world.spawn(Health{})};
    world.destroy(old[0]);
    world.add<Enemy>(fresh[0]);
    world.add<Enemy>(old[1]);
    EXPECT_EQ(matches(watcher), fresh);
}

TEST_P(Additions, RemovingAndAddingBackCounts) {
    const Entity entity = world.spawn(Health{});
    const auto watcher = watch_additions(world);
    world.remove<Health>(entity);
    world.add<Health>(entity);
    EXPECT_EQ(matches(watcher), Ids{entity});
}

TEST_P(Additions, AreTrackedForTags) {
    const Ids ids = spawn_movers(world, 3);
    world.add<Frozen>(ids[0]);
    const auto watcher = world.query<Added<Frozen>>();
    visited(watcher);
    world.set_batch(ids, Frozen{});
    EXPECT_EQ(matches(watcher), sorted({ids[1], ids[2]}));
}

TEST_P(Additions, MadeDuringARunWaitForTheNext) {
    world.spawn(Health{});
    const auto watcher = world.query<Added<Health>>();
    Ids fresh;
    watcher.each([&] { append(fresh, world.spawn(Health{})); });
    EXPECT_EQ(fresh.size(), 1U);
    EXPECT_EQ(matches(watcher), fresh);
}

} // namespace
} // namespace varve::test

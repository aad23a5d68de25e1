#include <cstddef>
#include <vector>

#include "history/scene.hpp"
#include "support/counting_resource.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(Snapshots);

TEST_P(Snapshots, ReadAsTheWorldDidWhateverItDoesNext) {
    const Ids ids = populate(world);
    const std::string state = contents(world);
    const std::size_t thawed = world.count<Position, Without<Frozen>>();
    const Snapshot before = snapshot(world);
    churn(world, 0);
    world.destroy(ids[0]);

    EXPECT_EQ(contents(before), state);
    EXPECT_EQ((before.count<Position, Without<Frozen>>()), thawed);
    EXPECT_TRUE(before.alive(ids[0]));
    EXPECT_FALSE(before.alive(Entity()));
    EXPECT_FALSE(before.alive(world.spawn()));
    EXPECT_EQ(before.get<Position>(ids[0]).x, 1);
    EXPECT_EQ(before.components(ids[0]).size(), 2U);
    EXPECT_EQ(before.resource<Mass>().kg, 1);

    const ComponentId position = before.find_component("Position");
    EXPECT_EQ(position, world.component<Position>());
    EXPECT_EQ(before.info(position).size, sizeof(Position));
    EXPECT_EQ(before.get(ids[0], position), &before.get<Position>(ids[0]));
    EXPECT_FALSE(before.has(ids[0], world.component<Enemy>()));
}

TEST_P(Snapshots, IterateWithFiltersAndOptionalTermsAsTheWorldDoes) {
    populate(world);
    const auto walk = [](const auto& source) {
        std::vector<int> seen;
        source.template each<Without<Frozen>>([&](const Position& position, const Health* health) {
            seen.push_back(position.x);
            seen.push_back(health != nullptr ? health->hp : -1);
        });
        return seen;
    };
    EXPECT_EQ(walk(snapshot(world)), walk(world));
}

TEST_P(Snapshots, OutliveTheirWorldAndThenGiveAllMemoryBack) {
    CountingResource memory;
    {
        World doomed({.memory = &memory});
        register_components(doomed, GetParam());
        populate(doomed);
        const std::string state = contents(doomed);
        const Snapshot last = snapshot(doomed);
        doomed = World();
        EXPECT_EQ(contents(last), state);
        EXPECT_EQ(contents(fork(last)), state);
    }
    EXPECT_EQ(memory.bytes(), 0U);
}

TEST_P(Snapshots, TheWorldKeepsItsLastOneUntilShrink) {
    world.spawn(Counted(1));
    static_cast<void>(snapshot(world));
    EXPECT_EQ(Counted::live(), 2);
    world.shrink();
    EXPECT_EQ(Counted::live(), 1);
}

TEST_P(Snapshots, TreatIdsHeldByACommandBufferAsFree) {
    world.spawn(Position{});
    Commands commands(world);
    const Entity held = commands.spawn(Position{});
    const Snapshot before = snapshot(world);
    commands.apply();
    EXPECT_FALSE(before.alive(held));

    restore(world, before);
    EXPECT_EQ(world.spawn().index(), held.index());
}

TEST_P(Snapshots, SixtyWithOnePercentAdjacentChangeHoldUnderTwiceTheBytesOfOne) {
    constexpr std::size_t count = 200'000;
    Ids ids(count);
    world.spawn_batch(ids, Position{}, Velocity{}, Health{});
    History history(world, {.ticks = 60});
    history.record();
    const std::size_t one = history.bytes();
    const std::size_t reported = world.memory().history.used;
    EXPECT_GE(one, count * (sizeof(Position) + sizeof(Velocity) + sizeof(Health)));

    for (std::size_t tick = 1; tick < 60; ++tick) {
        for (const Entity entity : std::span(ids).subspan(tick * count / 100, count / 100)) {
            ++world.get_mut<Position>(entity).x;
        }
        history.record();
    }
    EXPECT_EQ(history.size(), 60U);
    EXPECT_LT(history.bytes(), 2 * one);
    EXPECT_LT(world.memory().history.used, 2 * reported);
}

} // namespace
} // namespace varve::test

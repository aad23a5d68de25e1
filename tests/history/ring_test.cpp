#include "history/scene.hpp"

namespace varve::test {
namespace {

using Ring = WorldTest;

TEST_F(Ring, KeepsTheLatestTicks) {
    History history(world, {.ticks = 3});
    for (std::uint64_t tick = 0; tick < 5; ++tick) {
        EXPECT_EQ(history.record(), tick);
        world.spawn();
    }
    EXPECT_EQ(history.size(), 3U);
    EXPECT_EQ(history.oldest(), 2U);
    EXPECT_EQ(history.newest(), 4U);
    EXPECT_FALSE(history.contains(1));
    EXPECT_EQ(history.at(3).size(), 3U);

    history.clear();
    EXPECT_TRUE(history.empty());
    EXPECT_EQ(history.bytes(), 0U);
}

TEST_F(Ring, ListsItsTicksWithTheirGaps) {
    History history(world, {.ticks = 3});
    EXPECT_TRUE(history.ticks().empty());
    for (const std::uint64_t tick : {1U, 5U, 60U, 61U}) {
        history.record(tick);
    }
    EXPECT_EQ(history.ticks(), (std::vector<std::uint64_t>{5, 60, 61}));
}

TEST_F(Ring, RewindRestoresATickAndDropsTheLaterOnes) {
    History history(world);
    for (int tick = 0; tick < 5; ++tick) {
        history.record();
        world.spawn();
    }
    history.rewind(2);
    EXPECT_EQ(world.size(), 2U);
    EXPECT_FALSE(history.contains(3));
    EXPECT_EQ(history.record(), 3U);
}

TEST_F(Ring, RecordingATickReplacesItAndAllLaterOnes) {
    History history(world);
    history.record(10);
    history.record(20);
    history.record(30);
    world.spawn();
    history.record(20);
    EXPECT_EQ(history.size(), 2U);
    EXPECT_EQ(history.at(10).size(), 0U);
    EXPECT_EQ(history.at(20).size(), 1U);
    EXPECT_FALSE(history.contains(15));
}

TEST_F(Ring, CountsWhatNeighboursShareOnce) {
    populate(world);
    History history(world, {.ticks = 3});
    for (int round = 0; round < 9; ++round) {
        history.record();
        if (round == 5) {
            history.rewind(4);
        }
        std::size_t bytes = history.at(history.oldest()).bytes();
        for (std::uint64_t tick = history.oldest(); tick < history.newest(); ++tick) {
            bytes += history.at(tick + 1).bytes(history.at(tick));
        }
        EXPECT_EQ(history.bytes(), bytes) << "round " << round;
        churn(world, round);
    }
}

TEST_F(Ring, DropsTheOldestTicksToStayWithinItsBudget) {
    spawn_movers(world, many);
    const std::size_t budget = 2 * snapshot(world).bytes();
    History history(world, {.max_bytes = budget});
    for (int tick = 0; tick < 20; ++tick) {
        world.each([](Position& position) { ++position.x; });
        history.record();
        EXPECT_LE(history.bytes(), budget);
    }
    EXPECT_EQ(history.newest(), 19U);
    EXPECT_GT(history.size(), 1U);
    EXPECT_LT(history.size(), 20U);
}

TEST_F(Ring, KeepsTheNewestTickWhateverTheBudget) {
    History history(world, {.max_bytes = 1});
    world.spawn(Position{});
    history.record();
    history.record();
    EXPECT_EQ(history.oldest(), 1U);
}

} // namespace
} // namespace varve::test

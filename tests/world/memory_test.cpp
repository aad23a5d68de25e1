#include <cstddef>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

constexpr int crowd = 100'000;

STORAGE_SUITE(Memory);

TEST_P(Memory, TotalsAreTheSumsOfTheParts) {
    spawn_movers(world, many);
    const MemoryReport report = world.memory();
    MemoryUse sum;
    for (const MemoryUse& part :
         {report.entities, report.tables, report.sparse, report.stable, report.tracking,
          report.resources, report.queries, report.commands, report.bookkeeping, report.scratch}) {
        EXPECT_LE(part.used, part.reserved);
        sum.used += part.used;
        sum.reserved += part.reserved;
    }
    EXPECT_EQ(report.used, sum.used);
    EXPECT_EQ(report.reserved, sum.reserved + report.spare);
    EXPECT_EQ(report.scratch.used, 0U);
}

TEST_P(Memory, ValuesAreCountedUnderTheirStorage) {
    Ids ids(crowd);
    world.spawn_batch(ids, Name{});
    const MemoryReport report = world.memory();
    const std::size_t payload = ids.size() * sizeof(Name);
    const bool sparse = GetParam() == Storage::sparse;
    const bool stable = GetParam() == Storage::stable;
    EXPECT_EQ(report.tables.used >= payload + ids.size() * sizeof(Entity), !sparse && !stable);
    EXPECT_EQ(report.sparse.used >= payload, sparse);
    EXPECT_EQ(report.stable.used >= payload, stable);
    EXPECT_GE(report.entities.used, ids.size() * sizeof(Entity));
}

TEST_P(Memory, ResourcesQueriesAndCommandsAreCountedWhileTheyLive) {
    const MemoryReport before = world.memory();
    MemoryReport during;
    {
        world.set_resource(Name{});
        const auto query = world.query<Position>();
        Commands commands(world);
        commands.spawn(Position{});
        during = world.memory();
    }
    EXPECT_GE(during.resources.used, before.resources.used + sizeof(Name));
    EXPECT_GT(during.queries.used, before.queries.used);
    EXPECT_GT(during.commands.used, before.commands.used);
    EXPECT_LT(world.memory().queries.used, during.queries.used);
    EXPECT_LT(world.memory().commands.used, during.commands.used);
}

TEST_P(Memory, UnwatchedTypesPayForNoChangeStamps) {
    spawn_movers(world, crowd);
    EXPECT_LT(world.memory().tracking.used, std::size_t{crowd});
}

TEST_P(Memory, FollowsThePeakLiveCount) {
    const auto churn = [&] { world.destroy_batch(shuffled(spawn_movers(world, many))); };
    churn();
    churn();
    const std::size_t settled = world.memory().reserved;
    for (int round = 0; round < 10; ++round) {
        churn();
    }
    EXPECT_LE(world.memory().reserved, settled);
}

TEST_P(Memory, ShrinkGivesBackWhatDeadEntitiesHeld) {
    Ids ids(crowd);
    world.spawn_batch(ids, Name{}, Position{});
    const MemoryReport full = world.memory();
    world.destroy_batch(ids);
    world.shrink();
    const MemoryReport empty = world.memory();
    const auto values = [](const MemoryReport& report) {
        return report.tables.reserved + report.sparse.reserved + report.stable.reserved;
    };
    EXPECT_LT(values(empty), values(full) / 100);
    EXPECT_LT(empty.reserved, full.reserved);
}

TEST_P(Memory, ShrinkKeepsValuesOrderAndDeadIdsDead) {
    const Ids ids = spawn_movers(world, many);
    world.destroy_batch({ids.data() + 100, ids.size() - 100});
    world.disable<Position>(ids[5]);
    const auto query = world.query<const Position>();
    const Ids order = visited(query);

    world.shrink();
    EXPECT_EQ(visited(query), order);
    EXPECT_EQ(world.get<Position>(ids[99]).x, 99);
    spawn_movers(world, many);
    EXPECT_FALSE(world.alive(ids[100]) || world.alive(ids.back()));
}

TEST_P(Memory, ShrinkDropsEmptyTables) {
    const Entity entity = world.spawn();
    for (int i = 0; i < 200; ++i) {
        world.add(entity, world.component({.name = long_text(i), .size = 4, .alignment = 4}));
    }
    world.destroy(entity);
    const std::size_t before = world.memory().bookkeeping.used;
    world.shrink();
    EXPECT_LT(world.memory().bookkeeping.used, before / 2);
}

TEST_P(Memory, ADroppedTableCanBeFilledAgainByEveryRoute) {
    const auto query = world.query<const Position, Enemy>();
    for (int round = 0; round < 3; ++round) {
        const Entity moved = world.spawn(Position{});
        world.add<Enemy>(moved);
        const Ids ids = {moved, world.spawn(Position{}, Enemy{})};
        EXPECT_EQ(matches(query), sorted(ids));
        world.destroy_batch(ids);
        world.shrink();
        EXPECT_EQ(query.count(), 0U);
    }
}

} // namespace
} // namespace varve::test

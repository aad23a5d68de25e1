#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(ThrowingConstructor);

TEST_P(ThrowingConstructor, UndoesASpawnAndCostsNoId) {
    World twin;
    const Counted value(1);
    const Name name{long_text()};
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.spawn(name, value, Position{}));
    EXPECT_EQ(world.spawn(), twin.spawn());
}

TEST_P(ThrowingConstructor, UndoesAnInsert) {
    const Entity entity = spawn_movers(world, 3)[0];
    const Counted value(1);
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.set(entity, value));
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.add<Counted>(entity));
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.emplace<Counted>(entity, 2));
}

TEST_P(ThrowingConstructor, LeavesTheOldValueOfAnOverwrite) {
    const Entity entity = world.spawn(Counted(1));
    world.disable<Counted>(entity);
    const Counted value(2);
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.set(entity, value));
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.assign(entity, value));
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.emplace<Counted>(entity, 3));
}

TEST_P(ThrowingConstructor, UndoesABatchWhereverItStrikes) {
    world.spawn(Counted(1));
    const std::vector<Counted> values(100);
    const Name name{long_text()};
    Ids fresh(100);
    Ids targets = spawn_movers(world, 100);
    for (const Entity entity : every_nth(targets, 2)) {
        world.emplace<Counted>(entity, 5);
    }
    for (const int successes : {0, 1, 50, 99}) {
        Counted::fail_after(successes);
        EXPECT_ROLLED_BACK(world, world.spawn_batch(fresh, name, values[0]));
        Counted::fail_after(successes);
        EXPECT_ROLLED_BACK(world, world.spawn_columns(fresh, values));
        Counted::fail_after(successes);
        EXPECT_ROLLED_BACK(world, world.allocate<Archetype<Name, Counted>>(fresh));
        Counted::fail_after(successes);
        EXPECT_ROLLED_BACK(world, world.set_batch(targets, values));
    }
}

TEST_P(ThrowingConstructor, DoesNotGiveATableItsPlaceInTheOrder) {
    const Counted value(1);
    world.component<Enemy>();
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.spawn(Velocity{}, Enemy{}, value));
    const Entity first = world.spawn(Velocity{});
    const Entity second = world.spawn(Velocity{}, Enemy{}, value);
    EXPECT_EQ(visited(world.query<const Velocity>()), (Ids{first, second}));
}

TEST_P(ThrowingConstructor, MarksNothingChanged) {
    const Entity entity = world.spawn(Counted(1));
    const auto changed = world.query<Changed<Counted>>();
    visited(changed);
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.emplace<Counted>(entity, 2));
    EXPECT_EQ(changed.count(), 0U);
}

TEST_P(ThrowingConstructor, RecordsNoCommand) {
    const Entity entity = world.spawn();
    const Counted value(1);
    Commands commands(world);
    Ids ids(10);
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, commands.set(entity, value));
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, commands.spawn(Name{long_text()}, value));
    const std::vector<Counted> values(ids.size());
    Counted::fail_after(5);
    EXPECT_ROLLED_BACK(world, commands.spawn_columns(ids, values));
    EXPECT_TRUE(commands.empty());
    commands.apply();
    EXPECT_EQ(world.size(), 1U);
}

TEST_P(ThrowingConstructor, LeavesAResourceAsItWas) {
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.emplace_resource<Counted>(1));
    EXPECT_EQ(world.try_resource<Counted>(), nullptr);
    world.emplace_resource<Counted>(2);
    Counted::fail_after(0);
    EXPECT_ROLLED_BACK(world, world.emplace_resource<Counted>(3));
    EXPECT_EQ(world.resource<Counted>().value(), 2);
}

} // namespace
} // namespace varve::test

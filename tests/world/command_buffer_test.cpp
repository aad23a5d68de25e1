#include <cstddef>
#include <utility>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(CommandBuffer);

TEST_P(CommandBuffer, IsEmptyAfterApplyAndCanBeUsedAgain) {
    Commands commands(world);
    EXPECT_TRUE(commands.empty());
    for (std::size_t round = 1; round <= 3; ++round) {
        commands.spawn(Counted(1));
        EXPECT_FALSE(commands.empty());
        commands.apply();
        EXPECT_TRUE(commands.empty());
        commands.apply();
        EXPECT_EQ(world.count<Counted>(), round);
    }
}

TEST_P(CommandBuffer, SkipsAndCountsCommandsForAnEntityThatAnotherDestroyed) {
    const Entity entity = world.spawn(Position{});
    Commands first(world);
    Commands second(world);
    bool called = false;
    first.destroy(entity);
    second.set(entity, Counted(1));
    second.remove<Position>(entity);
    second.update<Health>(entity, [&](Health&) { called = true; });
    second.set_batch(Ids{entity, Entity{}}, Mass{});
    second.destroy(entity);

    first.apply();
    const Entity successor = world.spawn(Position{});
    EXPECT_EQ(second.apply().skipped, 6U);
    EXPECT_FALSE(called);
    EXPECT_EQ(world.components(successor).size(), 1U);
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(CommandBuffer, SkipsAndCountsTogglesOfAbsentComponents) {
    const Entity entity = world.spawn(Position{});
    Commands commands(world);
    commands.enable<Health>(entity);
    commands.remove<Mass>(entity);
    commands.remove<Position>(entity);
    commands.disable<Position>(entity);
    EXPECT_EQ(commands.apply().skipped, 2U);
    EXPECT_TRUE(world.components(entity).empty());
}

TEST_P(CommandBuffer, WhenDroppedFreesItsValuesAndKillsItsIds) {
    const Entity entity = world.spawn();
    Entity dropped;
    {
        Commands commands(world);
        dropped = commands.spawn(Counted(1));
        commands.set(entity, Counted(2));
        commands.update<Health>(entity, [held = Counted(3)](Health& h) { h.hp = held.value(); });
    }
    EXPECT_EQ(Counted::live(), 0);
    EXPECT_TRUE(world.components(entity).empty());
    spawn_movers(world, 300);
    EXPECT_FALSE(world.alive(dropped));
}

TEST_P(CommandBuffer, DiscardDoesTheSameAndLeavesItUsable) {
    Commands commands(world);
    const Entity dropped = commands.spawn(Counted(1));
    commands.discard();
    EXPECT_TRUE(commands.empty());
    EXPECT_EQ(Counted::live(), 0);
    const Entity kept = commands.spawn(Counted(2));
    commands.apply();
    EXPECT_FALSE(world.alive(dropped));
    EXPECT_EQ(matches(world.query<>()), Ids{kept});
}

TEST_P(CommandBuffer, ReusesSlotsSoThatIdsFollowThePeakCount) {
    Commands commands(world);
    Entity last;
    for (int i = 0; i < many; ++i) {
        commands.spawn();
        commands.discard();
        commands.destroy(last);
        last = commands.spawn(Position{});
        commands.apply();
    }
    EXPECT_EQ(world.size(), 1U);
    EXPECT_LT(last.index(), 1000U);
}

TEST_P(CommandBuffer, CarriesItsCommandsWhenMoved) {
    Commands first(world);
    const Entity kept = first.spawn(Counted(1));
    Commands second(std::move(first));
    Commands third(world);
    third.spawn(Counted(2));
    third = std::move(second);
    third.apply();
    EXPECT_EQ(matches(world.query<Counted>()), Ids{kept});
}

TEST_P(CommandBuffer, SurvivesAShrinkBetweenRecordingAndApplying) {
    world.destroy_batch(spawn_movers(world, many));
    Commands commands(world);
    Ids ids(many);
    commands.spawn_batch(ids, Position{1, 2}, Velocity{});
    world.shrink();
    commands.apply();
    EXPECT_EQ(matches(world.query<Position>()), sorted(ids));
}

TEST_P(CommandBuffer, RunsCallbacksInRecordedOrder) {
    const Ids ids = shuffled(spawn_movers(world, 100));
    Ids order;
    Commands commands(world);
    for (const Entity entity : ids) {
        commands.update<Health>(entity, [&order, entity](Health&) { append(order, entity); });
    }
    commands.apply();
    EXPECT_EQ(order, ids);
}

TEST_P(CommandBuffer, KeepsWhatFollowsACallbackThatThrowsForTheNextApply) {
    const Ids ids = {world.spawn(Health{}), world.spawn(Health{}), world.spawn(Health{})};
    Commands commands(world);
    int attempts = 0;
    const auto hit = [](Health& health) { health.hp += 10; };
    commands.update<Health>(ids[0], hit);
    commands.update<Health>(ids[1], [&](Health&) {
        if (attempts++ == 0) {
            throw Counted::Failure{};
        }
    });
    commands.update<Health>(ids[2], hit);

    EXPECT_THROW(commands.apply(), Counted::Failure);
    EXPECT_TRUE(is_valid(world));
    EXPECT_EQ(world.get<Health>(ids[0]).hp, 10);
    EXPECT_EQ(world.get<Health>(ids[2]).hp, 0);
    commands.apply();
    EXPECT_EQ(world.get<Health>(ids[0]).hp, 10);
    EXPECT_EQ(world.get<Health>(ids[2]).hp, 10);
}

TEST_P(CommandBuffer, RegistersATypeThatItIsFirstToUse) {
    const Entity entity = world.spawn();
    Commands commands(world);
    commands.set(entity, Velocity{3});
    commands.add<Enemy>(entity);
    commands.apply();
    EXPECT_EQ((world.count<Velocity, Enemy>()), 1U);
}

} // namespace
} // namespace varve::test

#include <memory>
#include <span>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

void hit(Health& health) {
    health.hp += 10;
}

STORAGE_SUITE(CommandVerbs);

TEST_P(CommandVerbs, ChangeNothingUntilApplied) {
    const Ids ids = spawn_movers(world, 3);
    Commands commands(world);
    commands.set(ids[0], Position{5, 5});
    commands.add<Frozen>(ids[0]);
    commands.emplace<Name>(ids[0], "Ada");
    commands.remove<Position>(ids[1]);
    commands.disable<Velocity>(ids[1]);
    commands.destroy(ids[2]);
    EXPECT_EQ((world.count<Position, Velocity, Without<Frozen, Name>>()), 3U);
    EXPECT_EQ(world.get<Position>(ids[0]).x, 0);

    EXPECT_EQ(commands.apply().skipped, 0U);
    EXPECT_EQ(world.get<Position>(ids[0]).x, 5);
    EXPECT_EQ(world.get<Name>(ids[0]).text, "Ada");
    EXPECT_TRUE(world.has<Frozen>(ids[0]));
    EXPECT_FALSE(world.has<Position>(ids[1]) || world.enabled<Velocity>(ids[1]));
    EXPECT_FALSE(world.alive(ids[2]));
}

TEST_P(CommandVerbs, SpawnGivesTheRealIdWhichLivesFromApply) {
    Commands commands(world);
    const Entity deferred = commands.spawn(Position{1, 2}, Owned{std::make_unique<int>(3)});
    const Entity direct = world.spawn();
    EXPECT_NE(direct.index(), deferred.index());
    EXPECT_FALSE(world.alive(deferred));
    EXPECT_EQ(world.size(), 1U);
    commands.apply();
    EXPECT_EQ(world.get<Position>(deferred).y, 2);
    EXPECT_EQ(*world.get<Owned>(deferred).value, 3);
}

TEST_P(CommandVerbs, WorkOnAnEntityThatTheBufferSpawned) {
    Commands commands(world);
    const Entity entity = commands.spawn(Position{}, Health{1}, Mass{});
    commands.update<Health>(entity, hit);
    commands.remove<Position>(entity);
    commands.disable<Mass>(entity);
    commands.set(entity, Velocity{4});
    const Entity doomed = commands.spawn(Counted(1));
    commands.destroy(doomed);
    EXPECT_EQ(commands.apply().skipped, 0U);
    EXPECT_EQ(world.get<Health>(entity).hp, 11);
    EXPECT_EQ(world.get<Velocity>(entity).x, 4);
    EXPECT_FALSE(world.has<Position>(entity) || world.enabled<Mass>(entity));
    EXPECT_FALSE(world.alive(doomed));
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(CommandVerbs, RemoveThenSetLeavesTheNewValue) {
    const Entity entity = world.spawn(Counted(1), Mass{1});
    Commands commands(world);
    commands.remove<Counted>(entity);
    commands.set(entity, Counted(2));
    commands.remove<Mass>(entity);
    commands.add<Mass>(entity);
    commands.apply();
    EXPECT_EQ(world.get<Counted>(entity).value(), 2);
    EXPECT_EQ(world.get<Mass>(entity).kg, 70);
    EXPECT_EQ(Counted::live(), 1);
}

TEST_P(CommandVerbs, FoldInRecordedOrder) {
    const Entity entity = world.spawn(Position{1, 1});
    Commands commands(world);
    commands.set(entity, Counted(1));
    commands.remove<Counted>(entity);
    commands.set(entity, Mass{1});
    commands.set(entity, Mass{2});
    commands.disable<Mass>(entity);
    commands.add<Mass>(entity);
    commands.add<Position>(entity);
    commands.enable<Position>(entity);
    commands.disable<Position>(entity);
    commands.apply();
    EXPECT_FALSE(world.has<Counted>(entity));
    EXPECT_EQ(world.get<Mass>(entity).kg, 2);
    EXPECT_TRUE(world.enabled<Mass>(entity));
    EXPECT_EQ(world.get<Position>(entity).x, 1);
    EXPECT_FALSE(world.enabled<Position>(entity));
}

TEST_P(CommandVerbs, DestructionIsFinal) {
    const Entity entity = world.spawn(Position{});
    Commands commands(world);
    commands.destroy(entity);
    commands.set(entity, Counted(1));
    commands.destroy(entity);
    commands.apply();
    EXPECT_FALSE(world.alive(entity));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(CommandVerbs, ThreeHitsOfTenMakeThirty) {
    const Entity entity = world.spawn();
    Commands commands(world);
    for (int i = 0; i < 3; ++i) {
        commands.update<Health>(entity, hit);
    }
    commands.apply();
    EXPECT_EQ(world.get<Health>(entity).hp, 30);
}

TEST_P(CommandVerbs, UpdateSeesWhatTheEarlierCommandsLeft) {
    const Ids ids = {world.spawn(Health{1}), world.spawn(Health{1}), world.spawn(Health{1}),
                     world.spawn(Health{1})};
    Commands commands(world);
    commands.set(ids[1], Health{5});
    commands.remove<Health>(ids[2]);
    for (const Entity entity : ids) {
        commands.update<Health>(entity, hit);
    }
    commands.set(ids[3], Health{7});
    world.assign(ids[0], Health{2});
    commands.apply();
    EXPECT_EQ(world.get<Health>(ids[0]).hp, 12);
    EXPECT_EQ(world.get<Health>(ids[1]).hp, 15);
    EXPECT_EQ(world.get<Health>(ids[2]).hp, 10);
    EXPECT_EQ(world.get<Health>(ids[3]).hp, 7);
}

TEST_P(CommandVerbs, UpdateLeavesADisabledComponentDisabled) {
    const Entity entity = world.spawn(Health{1});
    world.disable<Health>(entity);
    Commands commands(world);
    commands.update<Health>(entity, hit);
    commands.apply();
    EXPECT_EQ(world.get<Health>(entity).hp, 11);
    EXPECT_FALSE(world.enabled<Health>(entity));
}

TEST_P(CommandVerbs, ClearRemovesWhatIsThereAtItsPointInTheBuffer) {
    const Ids ids = spawn_movers(world, 3);
    world.set(ids[0], Health{1});
    Commands commands(world);
    commands.set(ids[1], Health{2});
    commands.spawn(Health{3});
    commands.clear<Health>();
    commands.set(ids[2], Health{4});
    const Entity late = commands.spawn(Health{5});
    commands.apply();
    EXPECT_EQ(matches(world.query<Health>()), sorted({ids[2], late}));
}

TEST_P(CommandVerbs, BatchesCopyTheirArguments) {
    Commands commands(world);
    Ids shared(many);
    Ids columns(2);
    commands.spawn_batch(shared, Name{long_text()}, Position{});
    commands.spawn_columns(columns, std::vector<Name>{{long_text(1)}, {long_text(2)}});
    commands.set_batch(Ids{shared[0], shared[1], shared[0]}, std::vector<Health>{{1}, {2}, {3}});
    commands.set_batch(Ids(columns), Mass{4});
    commands.remove_batch<Position>(every_nth(shared, 2));
    commands.destroy_batch(Ids{shared[2], shared[3]});
    commands.apply();
    EXPECT_EQ(world.size(), shared.size());
    EXPECT_EQ(world.get<Name>(shared.back()).text, long_text());
    EXPECT_EQ(world.get<Name>(columns[1]).text, long_text(2));
    EXPECT_EQ(world.get<Health>(shared[0]).hp, 3);
    EXPECT_EQ(world.get<Mass>(columns[1]).kg, 4);
    EXPECT_EQ(world.count<Position>(), shared.size() / 2 - 1);
}

TEST_P(CommandVerbs, BatchesOfUnequalLengthsAreRefusedAtOnce) {
    Ids ids = spawn_movers(world, 3);
    Commands commands(world);
    EXPECT_ERROR(Errc::invalid_batch, commands.set_batch(ids, std::vector<Health>(2)));
    EXPECT_ERROR(Errc::invalid_batch, commands.spawn_columns(ids, std::vector<Health>(2)));
    EXPECT_TRUE(commands.empty());
}

TEST_P(CommandVerbs, ByIdMeanTheSame) {
    const ComponentId health = world.component<Health>();
    const ComponentId mass = world.component<Mass>();
    const ComponentId position = world.component<Position>();
    const Ids ids = spawn_movers(world, 2);
    world.disable<Position>(ids[1]);
    Commands commands(world);
    Health value{1};
    commands.set(ids[0], health, &value);
    value.hp = 2;
    commands.update(ids[0], health, [](void* data) { hit(*static_cast<Health*>(data)); });
    commands.add(ids[0], mass);
    commands.disable(ids[0], mass);
    commands.remove(ids[0], position);
    commands.enable(ids[1], position);
    commands.clear(world.component<Velocity>());
    EXPECT_ERROR(Errc::invalid_component, commands.add(ids[0], ComponentId{}));
    commands.apply();
    EXPECT_EQ(world.get<Health>(ids[0]).hp, 11);
    EXPECT_EQ(world.get<Mass>(ids[0]).kg, 70);
    EXPECT_FALSE(world.enabled<Mass>(ids[0]));
    EXPECT_EQ(matches(world.query<Position>()), Ids{ids[1]});
    EXPECT_EQ(world.count<Velocity>(), 0U);
}

TEST_P(CommandVerbs, SpawnsAndBatchesByIdMeanTheSame) {
    const ComponentId id = world.component<Health>();
    const Health healths[] = {{1}, {2}};
    const ComponentValue values[] = {{id, &healths[0]}, {world.component<Mass>(), nullptr}};
    const ComponentColumn columns[] = {{id, healths, 2}};
    Ids same(2);
    Ids different(2);
    Commands commands(world);
    const Entity single = commands.spawn(values);
    commands.spawn_batch(same, values);
    commands.spawn_columns(different, columns);
    commands.set_batch(same, columns[0]);
    commands.remove_batch(same, world.component<Mass>());
    commands.apply();
    EXPECT_EQ(world.get<Health>(single).hp, 1);
    EXPECT_EQ(world.get<Health>(same[1]).hp, 2);
    EXPECT_EQ(world.get<Health>(different[1]).hp, 2);
    EXPECT_EQ(matches(world.query<Mass>()), Ids{single});
}

TEST_P(CommandVerbs, AnInitialiserFillsDefaultsInJustBeforeTheEntityLives) {
    const ComponentId ids[] = {world.component<Mass>(), world.component<Position>()};
    Commands commands(world);
    Entity seen;
    const Entity entity = commands.spawn(ids, [&](Entity self, std::span<void* const> values) {
        seen = self;
        EXPECT_FALSE(world.alive(self));
        static_cast<Position*>(values[1])->x = static_cast<Mass*>(values[0])->kg;
    });
    EXPECT_FALSE(seen);
    commands.apply();
    EXPECT_EQ(seen, entity);
    EXPECT_EQ(world.get<Position>(entity).x, 70);
    EXPECT_EQ((world.count<Position, Mass>()), 1U);
}

} // namespace
} // namespace varve::test

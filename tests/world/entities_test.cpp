#include <cstdint>
#include <functional>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

static_assert(sizeof(Entity) == 8);

using Entities = WorldTest;
STORAGE_SUITE(DeadIds);

TEST_F(Entities, TheDefaultIdIsNullAndNeverAlive) {
    const Entity entity = world.spawn();
    EXPECT_FALSE(Entity{});
    EXPECT_FALSE(world.alive(Entity{}));
    EXPECT_TRUE(entity);
}

TEST_F(Entities, IdsCompareHashAndSurviveATripThroughTheirBits) {
    const Entity first = world.spawn();
    const Entity second = world.spawn();
    const Entity copy = Entity::from_bits(first.bits());
    EXPECT_EQ(copy, first);
    EXPECT_TRUE(first != second && (first < second) != (second < first));
    EXPECT_EQ(std::hash<Entity>{}(copy), std::hash<Entity>{}(first));
    EXPECT_NE(std::hash<Entity>{}(second), std::hash<Entity>{}(first));
}

TEST_F(Entities, PrintAsSlotAndGeneration) {
    EXPECT_EQ(to_string(Entity::from_bits(std::uint64_t{3} << 32U | 42U)), "42v3");
    EXPECT_EQ(to_string(Entity{}), "null");
}

TEST_F(Entities, LiveFromSpawnToDestroy) {
    const Entity entity = world.spawn();
    EXPECT_TRUE(world.alive(entity));
    EXPECT_TRUE(world.destroy(entity));
    EXPECT_FALSE(world.alive(entity));
    EXPECT_FALSE(world.destroy(entity));
}

TEST_F(Entities, SizeCountsOnlyWhatTheProgramSpawned) {
    world.set_resource(Mass{});
    const auto query = world.query<Position>();
    EXPECT_EQ(world.size(), 0U);
    world.spawn(Disabled{});
    world.spawn(Prefab{});
    world.destroy(world.spawn());
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(Entities, TakeTheLowestFreeSlotFirst) {
    const Ids ids = spawn_movers(world, many);
    const Ids freed = every_nth(ids, 701);
    for (const Entity entity : shuffled(freed)) {
        world.destroy(entity);
    }
    for (const Entity old : freed) {
        const Entity entity = world.spawn();
        EXPECT_EQ(entity.index(), old.index());
        EXPECT_NE(entity, old);
    }
    EXPECT_EQ(world.spawn().index(), ids.back().index() + 1);
}

TEST_F(Entities, AnIdStaysDeadWhileItsSlotIsReused70000Times) {
    const Entity old = world.spawn();
    world.destroy(old);
    for (int i = 0; i < 70'000; ++i) {
        const Entity entity = world.spawn();
        ASSERT_EQ(entity.index(), old.index());
        ASSERT_FALSE(world.alive(old));
        world.destroy(entity);
    }
}

TEST_F(Entities, NoGenerationOfAFreeSlotIsAlive) {
    const Entity old = world.spawn(Position{});
    world.destroy(old);
    for (std::uint64_t generation = 0; generation < 8; ++generation) {
        for (const std::uint32_t slot : {old.index(), old.index() + 1}) {
            const Entity guess = Entity::from_bits(generation << 32U | slot);
            EXPECT_FALSE(world.alive(guess) || world.has<Position>(guess) || world.destroy(guess));
        }
    }
}

TEST_F(Entities, MoreThanTwoToTheTwentyFit) {
    Ids ids((1U << 20U) + 100);
    world.spawn_batch(ids, Health{3});
    world.assign(ids.back(), Health{4});
    EXPECT_EQ(world.count<Health>(), ids.size());
    EXPECT_EQ(world.get<Health>(ids.back()).hp, 4);
    EXPECT_EQ(world.get<Health>(ids[99]).hp, 3);
}

Ids dead_ids(Entity stale) {
    return {stale, Entity{}, Entity::from_bits(~std::uint64_t{0}), Entity::from_bits(123'456'789),
            Entity::from_bits(stale.bits() + (std::uint64_t{1000} << 32U))};
}

TEST_P(DeadIds, CanBeAskedAbout) {
    const ReusedSlot slot = reuse_a_slot(world);
    ASSERT_EQ(slot.stale.index(), slot.successor.index());
    for (const Entity dead : dead_ids(slot.stale)) {
        EXPECT_FALSE(world.alive(dead));
        EXPECT_FALSE(world.has<Position>(dead));
        EXPECT_FALSE(world.enabled<Position>(dead));
        EXPECT_EQ(world.try_get<Position>(dead), nullptr);
        EXPECT_EQ(world.try_get_mut<Position>(dead), nullptr);
        EXPECT_TRUE(world.components(dead).empty());
        EXPECT_FALSE(world.remove<Position>(dead));
        EXPECT_FALSE(world.destroy(dead));
    }
    EXPECT_EQ(world.get<Position>(slot.successor).x, 7);
}

TEST_P(DeadIds, AreRefusedByEveryVerbThatNeedsAnEntity) {
    for (const Entity dead : dead_ids(reuse_a_slot(world).stale)) {
        EXPECT_REFUSED(world, Errc::dead_entity, world.get<Position>(dead));
        EXPECT_REFUSED(world, Errc::dead_entity, world.get_mut<Position>(dead));
        EXPECT_REFUSED(world, Errc::dead_entity, world.set(dead, Position{}));
        EXPECT_REFUSED(world, Errc::dead_entity, world.assign(dead, Position{}));
        EXPECT_REFUSED(world, Errc::dead_entity, world.assign(dead, Name{}));
        EXPECT_REFUSED(world, Errc::dead_entity, world.add<Frozen>(dead));
        EXPECT_REFUSED(world, Errc::dead_entity, world.emplace<Counted>(dead, 1));
        EXPECT_REFUSED(world, Errc::dead_entity, world.disable<Position>(dead));
        EXPECT_REFUSED(world, Errc::dead_entity, world.enable<Position>(dead));
    }
}

TEST_P(DeadIds, AreRefusedByComponentIdToo) {
    const ComponentId id = world.component<Position>();
    const Position value;
    for (const Entity dead : dead_ids(reuse_a_slot(world).stale)) {
        EXPECT_FALSE(world.has(dead, id) || world.enabled(dead, id) || world.remove(dead, id));
        EXPECT_FALSE(world.try_get(dead, id) || world.try_get_mut(dead, id));
        EXPECT_REFUSED(world, Errc::dead_entity, world.get(dead, id));
        EXPECT_REFUSED(world, Errc::dead_entity, world.get_mut(dead, id));
        EXPECT_REFUSED(world, Errc::dead_entity, world.set(dead, id, &value));
        EXPECT_REFUSED(world, Errc::dead_entity, world.assign(dead, id, &value));
        EXPECT_REFUSED(world, Errc::dead_entity, world.add(dead, id));
        EXPECT_REFUSED(world, Errc::dead_entity, world.disable(dead, id));
        EXPECT_REFUSED(world, Errc::dead_entity, world.enable(dead, id));
    }
}

TEST_P(DeadIds, LeaveNothingToTheSlotsNextEntity) {
    const Entity old = world.spawn(Position{}, Frozen{});
    world.disable<Position>(old);
    world.destroy(old);
    const Entity bare = world.spawn();
    EXPECT_TRUE(world.components(bare).empty());
    world.destroy(bare);
    EXPECT_TRUE(world.enabled<Position>(world.spawn(Position{}, Frozen{})));
}

} // namespace
} // namespace varve::test

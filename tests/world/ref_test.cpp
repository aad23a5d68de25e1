#include <utility>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(Refs);

TEST_P(Refs, ReadAndWriteTheEntitysValue) {
    const Entity entity = world.spawn(Health{1});
    Ref<Health> ref = world.ref<Health>(entity);
    EXPECT_EQ(ref.entity(), entity);
    ref.get_mut().hp += 1;
    ref.try_get_mut()->hp += 1;
    EXPECT_EQ(ref.get().hp, 3);
    world.disable<Health>(entity);
    EXPECT_EQ(ref.try_get(), &world.get<Health>(entity));
}

TEST_P(Refs, FollowTheValueThroughEveryKindOfMove) {
    const Ids ids = spawn_movers(world, 300);
    const Entity entity = ids.back();
    Ref<Position> ref = world.ref<Position>(entity);
    const Ref<Position> fixed = ref;
    const auto follows = [&] {
        const Position* value = &world.get<Position>(entity);
        return value->x == 299 && ref.try_get() == value && fixed.try_get() == value;
    };
    world.destroy(ids[0]);
    EXPECT_TRUE(follows());
    world.add<Enemy>(entity);
    EXPECT_TRUE(follows());
    world.set_batch(every_nth(Ids(ids.rbegin(), ids.rend() - 1), 2), Health{});
    EXPECT_TRUE(follows());
    world.clear<Velocity>();
    EXPECT_TRUE(follows());
    world.destroy_batch({ids.data(), 299});
    world.shrink();
    EXPECT_TRUE(follows());
}

TEST_P(Refs, AreNullWhileTheComponentIsAbsent) {
    const Entity entity = world.spawn();
    Ref<Health> ref = world.ref<Health>(entity);
    EXPECT_EQ(ref.try_get(), nullptr);
    world.set(entity, Health{1});
    EXPECT_EQ(ref.get().hp, 1);
    world.remove<Health>(entity);
    EXPECT_FALSE(ref.try_get() || ref.try_get_mut());
    EXPECT_ERROR(Errc::missing_component, ref.get());
    EXPECT_ERROR(Errc::missing_component, ref.get_mut());
}

TEST_P(Refs, FindAValueThatWasRemovedAndAddedBackUnseen) {
    const Entity entity = world.spawn(Health{1});
    Ref<Health> ref = world.ref<Health>(entity);
    world.remove<Health>(entity);
    world.spawn(Health{2}, Enemy{});
    world.set(entity, Health{3});
    EXPECT_EQ(ref.get().hp, 3);

    world.clear<Health>();
    world.shrink();
    world.spawn(Mass{4});
    world.set(entity, Health{5});
    EXPECT_EQ(ref.get().hp, 5);
}

TEST_P(Refs, StayNullOnceTheEntityIsDead) {
    const Entity entity = world.spawn(Health{1});
    Ref<Health> ref = world.ref<Health>(entity);
    world.destroy(entity);
    world.spawn(Health{2});
    EXPECT_EQ(std::as_const(ref).try_get(), nullptr);
    EXPECT_EQ(ref.try_get(), nullptr);
    EXPECT_ERROR(Errc::dead_entity, ref.get());
}

TEST_P(Refs, AreNullOnceShrinkHasFreedTheirStorage) {
    const Ids ids = spawn_movers(world, many);
    Ref<Position> ref = world.ref<Position>(ids.back());
    world.destroy_batch(ids);
    world.shrink();
    EXPECT_EQ(ref.try_get(), nullptr);
}

TEST_P(Refs, WorkForATypeThatTheWorldLearnsLater) {
    const Entity entity = world.spawn();
    Ref<Velocity> ref = world.ref<Velocity>(entity);
    world.component<Velocity>({.storage = GetParam()});
    world.set(entity, Velocity{3});
    EXPECT_EQ(ref.get().x, 3);
}

TEST_P(Refs, ToNothingAreNull) {
    Ref<Health> unset;
    EXPECT_FALSE(unset.try_get() || unset.try_get_mut());
    EXPECT_THROW(static_cast<void>(unset.get()), Error);
    EXPECT_EQ(world.ref<Health>(Entity{}).try_get(), nullptr);
}

} // namespace
} // namespace varve::test

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(QueryLookup);

TEST_P(QueryLookup, ReachesTheValuesOfAMatch) {
    const Entity entity = world.spawn(Position{1, 2}, Velocity{3});
    const auto query = world.query<Position, const Velocity>();
    query.get_mut<Position>(entity).x += query.get<Velocity>(entity).x;
    query.try_get_mut<Position>(entity)->y = 9;
    EXPECT_TRUE(query.contains(entity));
    EXPECT_EQ(query.try_get<Position>(entity), &world.get<Position>(entity));
    EXPECT_EQ(world.get<Position>(entity).x, 4);
    EXPECT_EQ(world.get<Position>(entity).y, 9);
}

TEST_P(QueryLookup, FindsNothingOnAnEntityThatDoesNotMatch) {
    const auto query = world.query<Position, Without<Frozen>, AnyOf<Velocity, Health>>();
    const Ids others = {world.spawn(Position{}, Velocity{}), world.spawn(Position{}),
                        world.spawn(Position{}, Velocity{}, Frozen{}),
                        world.spawn(Position{}, Velocity{}, Disabled{}), world.spawn(Health{})};
    world.disable<Position>(others[0]);
    for (const Entity entity : others) {
        EXPECT_FALSE(query.contains(entity));
        EXPECT_FALSE(query.try_get<Position>(entity) || query.try_get_mut<Position>(entity));
        EXPECT_ERROR(Errc::missing_component, query.get<Position>(entity));
        EXPECT_ERROR(Errc::missing_component, query.get_mut<Position>(entity));
    }
}

TEST_P(QueryLookup, FindsNothingForADeadId) {
    const auto query = world.query<Position>();
    for (const Entity dead : {reuse_a_slot(world).stale, Entity{}}) {
        EXPECT_FALSE(query.contains(dead) || query.try_get<Position>(dead));
        EXPECT_ERROR(Errc::dead_entity, query.get<Position>(dead));
    }
}

TEST_P(QueryLookup, AnOptionalTermIsNullWhereAbsentOrDisabled) {
    const auto query = world.query<const Velocity, Optional<Health>>();
    const Entity entity = world.spawn(Velocity{});
    EXPECT_EQ(query.try_get<Health>(entity), nullptr);
    world.set(entity, Health{5});
    EXPECT_EQ(query.get_mut<Health>(entity).hp, 5);
    world.disable<Health>(entity);
    EXPECT_EQ(query.try_get<Health>(entity), nullptr);
    EXPECT_TRUE(query.contains(entity));
}

TEST_P(QueryLookup, IgnoresSlicesAndTakesChangedAndAddedAsWith) {
    const Entity entity = world.spawn(Position{}, Health{}, Mass{});
    const Entity lacking = world.spawn(Position{}, Mass{});
    const auto query = world.query<const Position, Changed<Health>, Added<Mass>>();
    visited(query);
    EXPECT_EQ(query.count(), 0U);
    EXPECT_TRUE(query.slice(5, 0).contains(entity));
    EXPECT_FALSE(query.contains(lacking));
}

} // namespace
} // namespace varve::test

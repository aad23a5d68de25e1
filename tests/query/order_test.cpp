#include <memory_resource>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// A history with every kind of structural change. `between` runs after each step.
Ids order_after_history(World& world, void (*between)(World&)) {
    between(world);
    const Ids ids = spawn_movers(world, 300);
    between(world);
    world.set_batch(shuffled(every_nth(ids, 3)), Health{});
    between(world);
    Commands commands(world);
    for (const Entity entity : shuffled(every_nth(ids, 4))) {
        commands.add<Enemy>(entity);
        commands.add<Mass>(entity);
        commands.spawn(Position{}, Frozen{});
    }
    commands.apply();
    between(world);
    world.destroy_batch(shuffled(every_nth(ids, 5)));
    between(world);
    world.clear<Velocity>();
    world.shrink();
    between(world);
    spawn_movers(world, 100);
    Ids order = visited(world.query<const Position>());
    for (const Entity entity : visited(world.query<const Health, const Mass>())) {
        append(order, entity);
    }
    return order;
}

void do_nothing(World& /*world*/) {}

using TableOrder = WorldTest;
STORAGE_SUITE(Order);

TEST_F(TableOrder, IsTheOrderInWhichTablesFirstHeldARow) {
    world.component<Position>();
    world.component<Health>();
    Ids none;
    world.spawn_batch(none, Position{});
    const Entity first = world.spawn(Position{}, Health{}, Enemy{});
    const Entity second = world.spawn(Position{}, Health{});
    const Entity third = world.spawn(Position{});
    const Entity late = world.spawn(Position{}, Health{}, Enemy{});
    EXPECT_EQ(visited(world.query<Position>()), (Ids{first, late, second, third}));
}

TEST_F(TableOrder, SkipsTablesThatCommandsOnlyPassThrough) {
    const Entity first = world.spawn(Position{});
    Commands commands(world);
    commands.add<Health>(first);
    commands.add<Enemy>(first);
    commands.apply();
    const Entity second = world.spawn(Position{}, Health{});
    EXPECT_EQ(visited(world.query<Position>()), (Ids{first, second}));
}

TEST_F(TableOrder, AnEmptiedTableKeepsItsPlaceUntilShrinkDropsIt) {
    const auto query = world.query<Position>();
    world.destroy(world.spawn(Position{}));
    const Entity other = world.spawn(Position{}, Enemy{});
    Entity refill = world.spawn(Position{});
    EXPECT_EQ(visited(query), (Ids{refill, other}));
    world.destroy(refill);
    world.shrink();
    refill = world.spawn(Position{});
    EXPECT_EQ(visited(query), (Ids{other, refill}));
}

TEST_P(Order, DoesNotDependOnTheOrderOfRegistration) {
    World twin;
    twin.component<Enemy>();
    twin.component({.name = "Unused", .size = 4});
    twin.component<Frozen>({.name = "Frozen", .storage = GetParam()});
    twin.component<Mass>({.name = "Mass", .storage = GetParam()});
    twin.component<Velocity>();
    twin.component<Health>({.name = "Health", .storage = GetParam()});
    register_components(twin, GetParam());
    EXPECT_EQ(order_after_history(twin, do_nothing), order_after_history(world, do_nothing));
}

TEST_P(Order, DoesNotDependOnQueriesOrReads) {
    World twin;
    register_components(twin, GetParam());
    const auto look = [](World& watched) {
        visited(watched.query<Changed<Position>, Optional<Mass>>());
        visited(watched.query<const Position>().sort_by<Position>(
            [](const Position& a, const Position& b) { return a.x > b.x; }));
        EXPECT_EQ((watched.count<Pinned, Enemy>()), 0U);
        EXPECT_TRUE(is_valid(watched));
    };
    EXPECT_EQ(order_after_history(twin, look), order_after_history(world, do_nothing));
}

TEST_P(Order, DoesNotDependOnTheAllocatorOrTheLoop) {
    World twin({.memory = std::pmr::new_delete_resource(), .loop = Loop::scalar});
    register_components(twin, GetParam());
    EXPECT_EQ(order_after_history(twin, do_nothing), order_after_history(world, do_nothing));
}

TEST_P(Order, DoesNotChangeWhenATypeNamedInAnyOfIsRegistered) {
    struct Rare {};
    const Ids ids = spawn_movers(world, 2);
    for (int i = 0; i < 100; ++i) {
        world.spawn(Position{});
    }
    world.component<Enemy>({.storage = Storage::sparse});
    world.add<Enemy>(ids[1]);
    world.add<Enemy>(ids[0]);
    const auto query = world.query<const Position, Enemy, AnyOf<Velocity, Rare>>();
    const Ids before = visited(query);
    EXPECT_EQ(sorted(before), ids);
    world.component<Rare>({.storage = GetParam()});
    EXPECT_EQ(visited(query), before);
}

} // namespace
} // namespace varve::test

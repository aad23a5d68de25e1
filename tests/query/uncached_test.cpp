#include <utility>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

void heal(Health& health) {
    health.hp += 1;
}

STORAGE_SUITE(Uncached);

TEST_P(Uncached, EachTakesItsTermsFromTheSignature) {
    const Entity hurt = world.spawn(Position{}, Velocity{2}, Health{5});
    const Entity plain = world.spawn(Position{}, Velocity{3});
    world.spawn(Position{});
    Ids seen;
    world.each([&](Entity entity, Position& p, const Velocity& v, const Health* maybe) {
        append(seen, entity);
        p = {v.x, maybe != nullptr ? maybe->hp : -1};
    });
    EXPECT_EQ(sorted(seen), sorted({hurt, plain}));
    EXPECT_EQ(world.get<Position>(hurt).y, 5);
    EXPECT_EQ(world.get<Position>(plain).x, 3);
    EXPECT_EQ(world.get<Position>(plain).y, -1);
}

TEST_P(Uncached, EachTakesFiltersAndAPlainFunction) {
    const Entity enemy = world.spawn(Health{0}, Enemy{});
    const Entity frozen = world.spawn(Health{0}, Enemy{}, Frozen{});
    const Entity other = world.spawn(Health{0});
    world.each<Enemy, Without<Frozen>>(heal);
    EXPECT_EQ(world.get<Health>(enemy).hp, 1);
    EXPECT_EQ(world.get<Health>(frozen).hp + world.get<Health>(other).hp, 0);
}

TEST_P(Uncached, ATagInTheSignatureFilters) {
    const Entity frozen = world.spawn(Position{}, Frozen{});
    world.spawn(Position{});
    Ids seen;
    world.each([&](Entity entity, const Frozen&) { append(seen, entity); });
    EXPECT_EQ(seen, Ids{frozen});
}

TEST_P(Uncached, VisitsWhatACachedQueryDoesInTheSameOrder) {
    const auto cached = world.query<const Position>();
    const Ids ids = spawn_movers(world, 300);
    world.set_batch(shuffled(every_nth(ids, 3)), Enemy{});
    world.set_batch(every_nth(ids, 4), Health{});
    world.set_batch(every_nth(ids, 7), Disabled{});
    world.disable<Position>(ids[1]);
    Ids seen;
    std::as_const(world).each([&](Entity entity, const Position&) { append(seen, entity); });
    EXPECT_EQ(seen, visited(cached));
    EXPECT_EQ(world.count<Position>(), seen.size());
}

TEST_P(Uncached, CountTakesEveryKindOfTerm) {
    world.spawn(Position{}, Frozen{});
    world.spawn(Position{}, Health{});
    world.spawn(Position{});
    EXPECT_EQ(world.count<>(), 3U);
    EXPECT_EQ((world.count<Position, Frozen>()), 1U);
    EXPECT_EQ((world.count<Optional<Health>, Without<Frozen>>()), 2U);
    EXPECT_EQ((world.count<AnyOf<Health, Frozen>>()), 2U);
}

TEST_P(Uncached, ATypeNeverSeenIsAbsentFromEveryEntity) {
    world.spawn(Position{});
    EXPECT_EQ(world.count<Velocity>(), 0U);
    EXPECT_EQ((world.count<Without<Velocity>, AnyOf<Enemy, Position>>()), 1U);
    int absent = 0;
    world.each([&](const Position&, Velocity* velocity) { absent += velocity == nullptr; });
    EXPECT_EQ(absent, 1);
}

TEST_P(Uncached, ObeysTheOneRule) {
    world.spawn(Position{});
    const auto destroy = [&](Entity entity, Position&) { world.destroy(entity); };
    EXPECT_REFUSED(world, Errc::iterating, world.each(destroy));
}

} // namespace
} // namespace varve::test

#include <cstddef>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(Terms);

TEST_P(Terms, DataTermsNeedEveryComponentAndPassThemInOrder) {
    const Entity both = world.spawn(Position{1, 0}, Velocity{2});
    const Entity more = world.spawn(Position{3, 0}, Velocity{4}, Health{});
    const Entity still = world.spawn(Position{5, 0});
    world.spawn(Velocity{6});
    world.query<const Velocity, Position>().each(
        [](const Velocity& v, Position& p) { p.x += v.x; });
    EXPECT_EQ(world.get<Position>(both).x, 3);
    EXPECT_EQ(world.get<Position>(more).x, 7);
    EXPECT_EQ(world.get<Position>(still).x, 5);
}

TEST_P(Terms, NoneAtAllMatchEveryEntity) {
    const Ids ids = {world.spawn(), world.spawn(Position{}), world.spawn(Velocity{})};
    EXPECT_EQ(matches(world.query<>()), ids);
}

TEST_P(Terms, TagsAndWithFilterAndPassNothing) {
    const Entity all = world.spawn(Velocity{}, Frozen{}, Health{}, Mass{});
    const Entity frozen = world.spawn(Velocity{}, Frozen{}, Health{});
    world.spawn(Velocity{}, Health{}, Mass{});
    Ids seen;
    world.query<Frozen, Velocity, With<Health, Mass>>().each(
        [&](Entity entity, Velocity&) { append(seen, entity); });
    EXPECT_EQ(seen, Ids{all});
    EXPECT_EQ(matches(world.query<Frozen>()), sorted({all, frozen}));
}

TEST_P(Terms, WithoutNeedsEveryOneAbsentOrDisabled) {
    const Entity plain = world.spawn(Velocity{});
    const Entity thawed = world.spawn(Velocity{}, Frozen{});
    world.spawn(Velocity{}, Frozen{});
    world.spawn(Velocity{}, Health{});
    world.disable<Frozen>(thawed);
    EXPECT_EQ(matches(world.query<Velocity, Without<Frozen, Health>>()), sorted({plain, thawed}));
    EXPECT_EQ(matches(world.query<Without<Frozen, Health>>()), sorted({plain, thawed}));
}

TEST_P(Terms, AnyOfVisitsAnEntityOnceIfOneIsEnabled) {
    const Ids ids = {world.spawn(Health{}), world.spawn(Enemy{}), world.spawn(Health{}, Enemy{}),
                     world.spawn(Health{}, Enemy{})};
    world.disable<Enemy>(ids[3]);
    world.disable<Health>(world.spawn(Health{}));
    world.spawn(Position{});
    EXPECT_EQ(matches(world.query<AnyOf<Health, Enemy>>()), ids);
}

TEST_P(Terms, EachAnyOfMustBeSatisfiedOnItsOwn) {
    const Entity both = world.spawn(Health{}, Enemy{});
    world.spawn(Health{}, Mass{});
    world.spawn(Frozen{}, Enemy{});
    EXPECT_EQ(matches(world.query<AnyOf<Health, Mass>, AnyOf<Frozen, Enemy>>()), Ids{both});
}

TEST_P(Terms, OptionalVisitsEveryRowAndIsNullWhereAbsentOrDisabled) {
    const Ids ids = spawn_movers(world, 300);
    world.set_batch(every_nth(ids, 2), Health{1});
    for (const Entity entity : every_nth(ids, 6)) {
        world.disable<Health>(entity);
    }
    Ids seen;
    world.query<const Velocity, Optional<Health>>().each(
        [&](Entity entity, const Velocity& velocity, Health* health) {
            append(seen, entity);
            const bool enabled = velocity.x % 2 == 0 && velocity.x % 6 != 0;
            EXPECT_TRUE(health == (enabled ? world.try_get<Health>(entity) : nullptr));
        });
    EXPECT_EQ(sorted(seen), ids);
    EXPECT_EQ(matches(world.query<Optional<const Health>>()), ids);
}

TEST_P(Terms, AnOptionalTagTellsWhetherItIsThere) {
    const Ids ids = spawn_movers(world, 10);
    world.set_batch(every_nth(ids, 2), Frozen{});
    Ids frozen;
    for (const auto [entity, tag] : world.query<Optional<const Frozen>>()) {
        if (tag != nullptr) {
            append(frozen, entity);
        }
    }
    EXPECT_EQ(sorted(frozen), every_nth(ids, 2));
}

TEST_P(Terms, ADisabledComponentIsAbsentToAQuery) {
    const Ids ids = spawn_movers(world, many);
    const auto data = world.query<const Position>();
    const auto filter = world.query<With<Position>>();
    for (const std::size_t step : {1U, 2U, 63U, 64U, 5000U}) {
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (i % step == 0) {
                world.enable<Position>(ids[i]);
            } else {
                world.disable<Position>(ids[i]);
            }
        }
        const Ids expected = every_nth(ids, step);
        EXPECT_EQ(matches(data), expected);
        EXPECT_EQ(matches(filter), expected);
        EXPECT_EQ(data.count(), expected.size());
    }
}

TEST_P(Terms, DisabledEntitiesAndPrefabsAreSkippedUnlessNamed) {
    world.component<Disabled>({.storage = GetParam()});
    const Entity active = world.spawn(Position{});
    const Entity disabled = world.spawn(Position{}, Disabled{});
    const Entity prefab = world.spawn(Position{}, Prefab{});
    const Entity both = world.spawn(Position{}, Prefab{}, Disabled{});
    EXPECT_EQ(matches(world.query<Position>()), Ids{active});
    EXPECT_EQ(matches(world.query<Position, Disabled>()), Ids{disabled});
    EXPECT_EQ(matches(world.query<Position, With<Prefab>>()), Ids{prefab});
    EXPECT_EQ(matches(world.query<Prefab, Disabled>()), Ids{both});
    EXPECT_EQ(matches(world.query<Optional<const Disabled>>()), sorted({active, disabled}));
    world.remove<Disabled>(disabled);
    EXPECT_EQ(world.count<Position>(), 2U);
}

TEST_P(Terms, ThatContradictEachOtherMatchNothing) {
    world.spawn(Position{});
    EXPECT_EQ((world.count<Position, Without<Position>>()), 0U);
}

TEST_P(Terms, AKeptQuerySeesTypesAndTablesThatCameLater) {
    World late;
    const auto query = late.query<const Position, Without<Frozen>>();
    EXPECT_EQ(query.count(), 0U);
    register_components(late, GetParam());
    const Ids ids = {late.spawn(Position{}), late.spawn(Position{}, Velocity{})};
    late.spawn(Position{}, Frozen{});
    EXPECT_EQ(matches(query), ids);
}

TEST_P(Terms, MixAnyStoragesInOneQuery) {
    for (const Storage second : storages) {
        for (const Storage third : storages) {
            World mixed;
            mixed.component<Position>({.storage = GetParam()});
            mixed.component<Velocity>({.storage = second});
            mixed.component<Frozen>({.storage = third});
            const Ids ids = spawn_movers(mixed, 300);
            mixed.remove_batch<Velocity>(shuffled(every_nth(ids, 3)));
            mixed.set_batch(shuffled(every_nth(ids, 5)), Frozen{});
            mixed.query<Position, const Velocity, Without<Frozen>>().each(
                [](Position& p, const Velocity& v) { p.y += v.x; });
            for (const Entity entity : ids) {
                const Position& p = mixed.get<Position>(entity);
                ASSERT_EQ(p.y, p.x % 3 != 0 && p.x % 5 != 0 ? p.x : 0);
            }
        }
    }
}

} // namespace
} // namespace varve::test

#include <cstddef>
#include <span>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

int x_at(const void* position) {
    return static_cast<const Position*>(position)->x;
}

STORAGE_SUITE(RunTimeQuery);

TEST_P(RunTimeQuery, PassesOnePointerForEachDataTerm) {
    const Ids ids = spawn_movers(world, 100);
    world.set_batch(every_nth(ids, 2), Health{});
    const DynamicQuery query = world.query({{world.component<Velocity>(), Use::read},
                                            {world.component<Frozen>(), Use::without},
                                            {world.component<Health>(), Use::optional_write},
                                            {world.component<Mass>(), Use::optional_read},
                                            {world.component<Position>(), Use::write}});
    Ids seen;
    query.each([&](Entity entity, std::span<void* const> values) {
        append(seen, entity);
        ASSERT_EQ(values.size(), 4U);
        EXPECT_TRUE(values[0] == world.try_get<Velocity>(entity));
        EXPECT_TRUE(values[1] == world.try_get<Health>(entity) && values[2] == nullptr);
        EXPECT_TRUE(values[3] == world.try_get<Position>(entity));
    });
    EXPECT_EQ(sorted(seen), ids);
}

TEST_P(RunTimeQuery, VisitsInTheOrderOfItsTypedTwinByRowOrBySpan) {
    const Ids ids = spawn_movers(world, many);
    world.set_batch(shuffled(every_nth(ids, 3)), Health{});
    world.disable<Position>(ids[70]);
    const DynamicQuery query = world.query({{world.component<Position>(), Use::read}});
    Ids by_span;
    query.each_span([&](std::span<const Entity> entities, std::span<void* const> columns) {
        for (std::size_t i = 0; i < entities.size(); ++i) {
            append(by_span, entities[i]);
            ASSERT_TRUE(static_cast<Position*>(columns[0]) + i ==
                        world.try_get<Position>(entities[i]));
        }
    });
    const Ids expected = visited(world.query<const Position>());
    EXPECT_EQ(visited(query), expected);
    EXPECT_EQ(by_span, expected);
    EXPECT_EQ(query.count(), expected.size());
}

TEST_P(RunTimeQuery, HasEveryFilter) {
    const ComponentId health = world.component<Health>();
    const ComponentId frozen = world.component<Frozen>();
    const ComponentId enemy = world.component<Enemy>();
    const Entity healthy = world.spawn(Health{}, Enemy{});
    const Entity hidden = world.spawn(Health{}, Enemy{});
    const Entity cold = world.spawn(Frozen{});
    world.disable<Health>(hidden);
    EXPECT_EQ(matches(world.query({{health, Use::with}})), Ids{healthy});
    EXPECT_EQ(matches(world.query({{health, Use::present}})), sorted({healthy, hidden}));
    EXPECT_EQ(matches(world.query({{health, Use::without}})), sorted({hidden, cold}));
    EXPECT_EQ(matches(world.query({{health, Use::any_of}, {frozen, Use::any_of}})),
              sorted({healthy, cold}));
    EXPECT_EQ(
        matches(world.query(
            {{health, Use::any_of, 200}, {enemy, Use::any_of, 7}, {frozen, Use::any_of, 200}})),
        Ids{healthy});
}

TEST_P(RunTimeQuery, TracksChangesAndMarksOnlyWrittenTerms) {
    const ComponentId id = world.component<Position>();
    const Ids ids = spawn_movers(world, 3);
    const DynamicQuery changed = world.query({{id, Use::changed}});
    const DynamicQuery added = world.query({{id, Use::added}});
    EXPECT_EQ(matches(changed), ids);
    EXPECT_EQ(matches(added), ids);
    visited(world.query({{id, Use::read}}));
    EXPECT_EQ(matches(changed), Ids{});
    visited(world.query({{id, Use::write}}));
    EXPECT_EQ(matches(changed), ids);
    const Entity fresh = world.spawn(Position{});
    EXPECT_EQ(matches(added), Ids{fresh});
}

TEST_P(RunTimeQuery, LooksUpByIdOnlyWithinItsTerms) {
    const ComponentId position = world.component<Position>();
    const ComponentId velocity = world.component<Velocity>();
    const Entity mover = world.spawn(Position{}, Velocity{}, Health{});
    const Entity still = world.spawn(Position{});
    const DynamicQuery query = world.query({{position, Use::write}, {velocity, Use::read}});
    EXPECT_TRUE(query.contains(mover) && !query.contains(still));
    EXPECT_TRUE(query.get(mover, velocity) == world.try_get<Velocity>(mover));
    EXPECT_TRUE(query.get_mut(mover, position) == world.try_get<Position>(mover));
    EXPECT_FALSE(query.try_get(still, position) || query.try_get_mut(still, position));
    EXPECT_ERROR(Errc::invalid_query, query.try_get(mover, world.component<Health>()));
    EXPECT_ERROR(Errc::invalid_query, query.try_get_mut(mover, velocity));
}

TEST_P(RunTimeQuery, SortsGroupsAndSlices) {
    const ComponentId id = world.component<Position>();
    const Ids ids = spawn_movers(world, 4);
    DynamicQuery query = world.query({{id, Use::read}});
    query.sort_by(id, [](const void* a, const void* b) { return x_at(a) > x_at(b); });
    query.group_by(id, [](const void* position) { return x_at(position) % 2; });
    EXPECT_EQ(visited(query), (Ids{ids[2], ids[0], ids[3], ids[1]}));
    EXPECT_EQ(visited(query.group(1)), (Ids{ids[3], ids[1]}));
    EXPECT_EQ(visited(query.slice(1, 2)), (Ids{ids[0], ids[3]}));
}

TEST_P(RunTimeQuery, OrdersOnlyByATermThatEveryRowPasses) {
    const ComponentId optional = world.component<Position>();
    const ComponentId filter = world.component<Health>();
    DynamicQuery query = world.query({{optional, Use::optional_read}, {filter, Use::with}});
    for (const ComponentId id : {optional, filter, world.component<Mass>()}) {
        EXPECT_ERROR(Errc::invalid_query,
                     query.sort_by(id, [](const void*, const void*) { return false; }));
        EXPECT_ERROR(Errc::invalid_query, query.group_by(id, x_at));
    }
}

TEST_P(RunTimeQuery, ObeysTheOneRule) {
    world.spawn(Position{});
    const DynamicQuery query = world.query({{world.component<Position>(), Use::read}});
    const auto destroy = [&](Entity entity, std::span<void* const>) { world.destroy(entity); };
    EXPECT_REFUSED(world, Errc::iterating, query.each(destroy));
}

TEST_P(RunTimeQuery, WithoutAWorldThrows) {
    EXPECT_ERROR(Errc::detached, DynamicQuery().count());
}

} // namespace
} // namespace varve::test

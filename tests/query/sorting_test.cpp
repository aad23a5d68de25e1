#include <initializer_list>
#include <span>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

bool lighter(const Mass& a, const Mass& b) {
    return a.kg < b.kg;
}

Ids spawn_masses(World& world, std::initializer_list<int> masses) {
    Ids ids;
    for (const int kg : masses) {
        append(ids, world.spawn(Mass{kg}));
    }
    return ids;
}

STORAGE_SUITE(Sorting);

TEST_P(Sorting, OrdersAcrossTablesWithTiesInTheUsualOrderAndMovesNoRow) {
    const Ids ids = spawn_movers(world, many);
    int next = 0;
    for (const Entity entity : shuffled(ids)) {
        world.set(entity, Mass{next++ % 50});
    }
    world.set_batch(every_nth(ids, 3), Enemy{});
    const auto plain = world.query<const Mass>();
    const Ids usual = visited(plain);
    Ids expected;
    for (int kg = 0; kg < 50; ++kg) {
        plain.each([&](Entity entity, const Mass& mass) {
            if (mass.kg == kg) {
                append(expected, entity);
            }
        });
    }

    const auto query = world.query<const Mass>().sort_by<Mass>(lighter);
    Ids by_range;
    Ids by_span;
    for (const auto [entity, mass] : query) {
        append(by_range, entity);
    }
    query.each_span([&](std::span<const Entity> entities, std::span<const Mass>) {
        for (const Entity entity : entities) {
            append(by_span, entity);
        }
    });
    EXPECT_EQ(visited(query), expected);
    EXPECT_EQ(by_range, expected);
    EXPECT_EQ(by_span, expected);
    EXPECT_EQ(visited(plain), usual);
}

TEST_P(Sorting, FollowsWritesSpawnsDestroysAndToggles) {
    const Ids ids = spawn_masses(world, {3, 1, 2, 4});
    const auto query = world.query<const Mass>().sort_by<Mass>(lighter);
    EXPECT_EQ(visited(query), (Ids{ids[1], ids[2], ids[0], ids[3]}));
    world.get_mut<Mass>(ids[1]).kg = 9;
    EXPECT_EQ(visited(query), (Ids{ids[2], ids[0], ids[3], ids[1]}));
    world.destroy(ids[0]);
    world.disable<Mass>(ids[3]);
    const Entity fresh = world.spawn(Mass{5});
    EXPECT_EQ(visited(query), (Ids{ids[2], fresh, ids[1]}));
}

TEST_P(Sorting, BreaksTiesTheSameWhateverTheLastRunFound) {
    const Ids ids = spawn_masses(world, {3, 2, 1});
    const auto query = world.query<const Mass>().sort_by<Mass>(lighter);
    visited(query);
    world.set_batch(ids, Mass{1});
    EXPECT_EQ(visited(query), ids);
}

TEST_P(Sorting, IsLinearWhenTheLastOrderStillHolds) {
    int next = 0;
    for (const Entity entity : shuffled(spawn_movers(world, 1000))) {
        world.set(entity, Mass{next++ * 37 % 1000});
    }
    int comparisons = 0;
    const auto query = world.query<const Mass>().sort_by<Mass>([&](const Mass& a, const Mass& b) {
        ++comparisons;
        return a.kg < b.kg;
    });
    visited(query);
    comparisons = 0;
    visited(query);
    EXPECT_LE(comparisons, 2000);
}

TEST_P(Sorting, UsesTheTypesOwnLessThanAndIsSharedByCopies) {
    enum class Rank { low, high };
    const Entity high = world.spawn(Rank::high);
    const Entity low = world.spawn(Rank::low);
    auto query = world.query<const Rank>();
    const auto copy = query;
    query.sort_by<Rank>();
    EXPECT_EQ(visited(copy), (Ids{low, high}));
}

TEST_P(Sorting, KeepsItsOrderWhileTheCallbackRewritesTheKeys) {
    const Ids ids = spawn_masses(world, {2, 1, 3});
    const auto query = world.query<Mass>().sort_by<Mass>(lighter);
    Ids seen;
    query.each([&](Entity entity, Mass& mass) {
        append(seen, entity);
        mass.kg = 100 - mass.kg;
        EXPECT_EQ(visited(query).size(), 3U);
    });
    EXPECT_EQ(seen, (Ids{ids[1], ids[0], ids[2]}));
    EXPECT_EQ(visited(query), (Ids{ids[2], ids[0], ids[1]}));
}

TEST_P(Sorting, VisitsEachRowOnceEvenIfTheComparisonIsNoOrder) {
    Ids ids(300);
    world.spawn_batch(ids, Mass{});
    const auto query =
        world.query<const Mass>().sort_by<Mass>([](const Mass&, const Mass&) { return true; });
    EXPECT_EQ(matches(query), ids);
}

TEST_P(Sorting, SurvivesAComparisonThatThrows) {
    const Ids ids = spawn_masses(world, {2, 1, 3});
    const auto query = world.query<const Mass>().sort_by<Mass>(
        [](const Mass& a, const Mass& b) { return Counted(a.kg).value() < b.kg; });
    Counted::fail_after(1);
    EXPECT_ROLLED_BACK(world, visited(query));
    world.destroy(ids[2]);
    EXPECT_EQ(visited(query), (Ids{ids[1], ids[0]}));
}

TEST_P(Sorting, GroupsComeByRisingKeyAndSortWithin) {
    const Ids ids = spawn_masses(world, {25, 12, -30, 21, 11});
    auto query = world.query<const Mass>().group_by<Mass>(tens);
    EXPECT_EQ(visited(query), (Ids{ids[2], ids[1], ids[4], ids[0], ids[3]}));
    query.sort_by<Mass>(lighter);
    EXPECT_EQ(visited(query), (Ids{ids[2], ids[4], ids[1], ids[3], ids[0]}));
}

TEST_P(Sorting, AGroupHoldsTheMatchesWithItsKeyNow) {
    const Ids ids = spawn_masses(world, {25, 12, 21});
    const auto query = world.query<const Mass>().group_by<Mass>(tens);
    const auto twenties = query.group(2);
    EXPECT_EQ(visited(twenties), (Ids{ids[0], ids[2]}));
    EXPECT_EQ(visited(twenties.slice(1, 5)), Ids{ids[2]});
    EXPECT_EQ(query.group(7).count(), 0U);
    world.assign(ids[1], Mass{20});
    EXPECT_EQ(twenties.count(), 3U);
}

TEST_P(Sorting, AGroupNeedsGroupBy) {
    EXPECT_ERROR(Errc::invalid_query, world.query<const Mass>().group(1));
}

} // namespace
} // namespace varve::test

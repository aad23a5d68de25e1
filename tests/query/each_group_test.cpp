#include <cstdint>
#include <utility>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

using Groups = std::vector<std::pair<std::int64_t, Ids>>;

Ids spawn_masses(World& world) {
    return {world.spawn(Mass{25}), world.spawn(Mass{12}), world.spawn(Mass{-30}),
            world.spawn(Mass{21}), world.spawn(Mass{11})};
}

template <class AnyQuery>
Groups groups_of(const AnyQuery& query) {
    Groups groups;
    query.each_group([&](std::int64_t key, const AnyQuery& rows) {
        groups.emplace_back(key, visited(rows));
        EXPECT_EQ(rows.count(), groups.back().second.size());
    });
    return groups;
}

template <class AnyQuery>
void expect_rows_to_expire(const AnyQuery& query) {
    AnyQuery kept;
    query.each_group([&](std::int64_t, const AnyQuery& rows) { kept = rows; });
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_query, visited(kept)), {"each_group"}));
    query.each_group(
        [&](std::int64_t, const AnyQuery&) { EXPECT_ERROR(Errc::invalid_query, kept.count()); });
}

STORAGE_SUITE(EachGroup);

TEST_P(EachGroup, VisitsGroupsByRisingKeyAndSortsWithin) {
    auto query = world.query<const Mass>().group_by<Mass>(tens);
    EXPECT_EQ(groups_of(query), Groups{});
    const Ids ids = spawn_masses(world);
    EXPECT_EQ(groups_of(query),
              (Groups{{-3, {ids[2]}}, {1, {ids[1], ids[4]}}, {2, {ids[0], ids[3]}}}));
    query.sort_by<Mass>([](const Mass& a, const Mass& b) { return a.kg < b.kg; });
    EXPECT_EQ(groups_of(query),
              (Groups{{-3, {ids[2]}}, {1, {ids[4], ids[1]}}, {2, {ids[3], ids[0]}}}));
    expect_rows_to_expire(query);
}

TEST_P(EachGroup, WorksOnARunTimeQuery) {
    const Ids ids = spawn_masses(world);
    const ComponentId mass = world.component<Mass>();
    DynamicQuery query = world.query({{mass, Use::read}});
    EXPECT_ERROR(Errc::invalid_query, groups_of(query));
    query.group_by(mass, [](const void* value) { return tens(*static_cast<const Mass*>(value)); });
    EXPECT_EQ(groups_of(query),
              (Groups{{-3, {ids[2]}}, {1, {ids[1], ids[4]}}, {2, {ids[0], ids[3]}}}));
    expect_rows_to_expire(query);
}

TEST_P(EachGroup, TakesEachKeyOnceAndKeepsItsGroupsWhileTheyAreRewritten) {
    spawn_masses(world);
    int keys = 0;
    const auto query = world.query<Mass>().group_by<Mass>([&](const Mass& mass) {
        ++keys;
        return tens(mass);
    });
    query.each_group([](std::int64_t, const Query<Mass>& rows) {
        rows.each([](Mass& mass) { mass.kg += 10; });
    });
    EXPECT_EQ(keys, 5);
    int sum = 0;
    world.each([&](const Mass& mass) { sum += mass.kg; });
    EXPECT_EQ(sum, 39 + 50);
}

TEST_P(EachGroup, IsOneIterationThatAnExceptionEnds) {
    const Ids ids = spawn_masses(world);
    const auto query = world.query<const Mass>().group_by<Mass>(tens);
    const auto give_up = [&](std::int64_t, const Query<const Mass>&) {
        EXPECT_REFUSED(world, Errc::iterating, world.destroy(ids[0]));
        throw Counted::Failure{};
    };
    EXPECT_THROW(query.each_group(give_up), Counted::Failure);
    EXPECT_TRUE(world.destroy(ids[0]));
}

TEST_P(EachGroup, ConsumesChanges) {
    const Ids ids = spawn_masses(world);
    const auto query = world.query<const Mass, Changed<Mass>>().group_by<Mass>(tens);
    EXPECT_EQ(groups_of(query).size(), 3U);
    world.assign(ids[1], Mass{50});
    EXPECT_EQ(groups_of(query), (Groups{{5, {ids[1]}}}));
    EXPECT_EQ(groups_of(query), Groups{});
}

TEST_P(EachGroup, NeedsAWholeQueryWithGroupBy) {
    auto query = world.query<const Mass>();
    EXPECT_ERROR(Errc::invalid_query, groups_of(query));
    query.group_by<Mass>(tens);
    EXPECT_ERROR(Errc::invalid_query, groups_of(query.slice(0, 1)));
}

} // namespace
} // namespace varve::test

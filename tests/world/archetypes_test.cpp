#include <cstddef>
#include <vector>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

struct IsUnit {};
struct Bow {
    int range = 0;
};

using Unit = Archetype<IsUnit, Position, Mass>;
using Archer = Archetype<Unit, Bow, Position>;

STORAGE_SUITE(Archetypes);

TEST_P(Archetypes, DataWithoutAValueIsValueInitialisedAndDisabled) {
    Ids ids(100);
    world.spawn_batch<Unit>(ids, Position{1, 2});
    ids.push_back(world.spawn<Unit>(Position{1, 2}));
    Commands commands(world);
    ids.push_back(commands.spawn<Unit>(Position{1, 2}));
    commands.apply();
    for (const Entity entity : ids) {
        ASSERT_TRUE(world.enabled<Position>(entity) && world.enabled<IsUnit>(entity));
        ASSERT_FALSE(world.enabled<Mass>(entity));
        ASSERT_EQ(world.get<Mass>(entity).kg, 70);
        ASSERT_EQ(world.get<Position>(entity).y, 2);
    }
}

TEST_P(Archetypes, InheritTheirMembersComponentsOnce) {
    const Entity archer = world.spawn<Archer>();
    EXPECT_EQ(world.components(archer).size(), 4U);
    EXPECT_TRUE(world.has<Mass>(archer) && world.has<Bow>(archer));
}

TEST_P(Archetypes, TakeColumnsAndValuesBeyondTheirMembers) {
    Ids ids(2);
    world.spawn_columns<Unit>(ids, std::vector<Mass>{{1}, {2}}, std::vector<Health>{{3}, {4}});
    EXPECT_EQ(world.get<Mass>(ids[1]).kg, 2);
    EXPECT_EQ(world.get<Health>(ids[1]).hp, 4);
    EXPECT_TRUE(world.has<Position>(ids[1]) && !world.enabled<Position>(ids[1]));
}

TEST_P(Archetypes, WithMatchesDescendantsWhateverIsDisabled) {
    const Entity unit = world.spawn<Unit>();
    const Entity archer = world.spawn<Archer>();
    world.spawn(Position{}, Mass{});
    world.remove<Mass>(world.spawn<Unit>());
    EXPECT_EQ(matches(world.query<With<Unit>>()), sorted({unit, archer}));
    EXPECT_EQ(matches(world.query<With<Archer>>()), Ids{archer});
    EXPECT_EQ((world.count<Position, With<Unit>>()), 0U);
}

TEST_P(Archetypes, AllocatedRowsShowAColumnOnceItIsWritten) {
    Ids ids(many);
    const auto rows = world.allocate<Unit>(ids);
    EXPECT_EQ(rows.size(), ids.size());
    EXPECT_EQ(world.count<With<Unit>>(), ids.size());
    EXPECT_EQ(world.count<Position>(), 0U);

    std::vector<Position> positions(ids.size());
    positions.back().x = 5;
    rows.write(positions);
    EXPECT_EQ(world.count<Position>(), ids.size());
    EXPECT_EQ(world.count<Mass>(), 0U);
    EXPECT_EQ(world.get<Position>(ids.back()).x, 5);
}

TEST_P(Archetypes, RowsCanBeWrittenInPieces) {
    Ids ids(5);
    const auto rows = world.allocate<Unit>(ids);
    rows.write(std::vector<Mass>{{1}, {2}}, 3);
    rows.write(std::vector<Mass>{}, 5);
    EXPECT_EQ(matches(world.query<Mass>()), sorted({ids[3], ids[4]}));
    EXPECT_EQ(world.get<Mass>(ids[4]).kg, 2);
}

TEST_P(Archetypes, RowsRefuseAWriteThatDoesNotFit) {
    Ids ids(5);
    const auto rows = world.allocate<Unit>(ids);
    const std::vector<Mass> two(2);
    EXPECT_REFUSED(world, Errc::invalid_batch, rows.write(two));
    EXPECT_REFUSED(world, Errc::invalid_batch, rows.write(two, 4));
    EXPECT_REFUSED(world, Errc::invalid_batch, rows.write(two, ~std::size_t{0}));
}

TEST_P(Archetypes, RowsFollowEntitiesThatMoveAndRefuseOnesThatDied) {
    Ids ids(3);
    const auto rows = world.allocate<Unit>(ids);
    world.add<Enemy>(ids[0]);
    rows.write(std::vector<Mass>{{1}, {2}, {3}});
    EXPECT_EQ(world.get<Mass>(ids[0]).kg, 1);
    EXPECT_EQ(world.get<Mass>(ids[2]).kg, 3);
    world.destroy(ids[2]);
    EXPECT_REFUSED(world, Errc::dead_entity, rows.write(std::vector<Mass>(3)));
}

} // namespace
} // namespace varve::test

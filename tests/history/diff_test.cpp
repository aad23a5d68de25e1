#include <vector>

#include "history/scene.hpp"

namespace varve::test {
namespace {

using Kind = Difference::Kind;
using Differences = std::vector<Difference>;

STORAGE_SUITE(Diffs);

TEST_P(Diffs, AreEmptyForEqualStatesWhetherOrNotTheyShareBlocks) {
    const Ids ids = populate(world);
    const Snapshot before = snapshot(world);
    world.get_mut<Position>(ids[0]);
    EXPECT_TRUE(diff(before, snapshot(world)).empty());
    EXPECT_TRUE(diff(before, snapshot(fork(before))).empty());
}

TEST_P(Diffs, ListEntitiesComponentsAndResources) {
    const Ids ids = spawn_movers(world, many);
    world.disable<Position>(ids[4]);
    world.set_resource(Mass{1});
    world.set_resource(Health{1});
    const Snapshot before = snapshot(world);
    world.destroy(ids[0]);
    const Entity successor = world.spawn(Position{});
    world.add<Frozen>(ids[1]);
    world.remove<Position>(ids[2]);
    world.disable<Position>(ids[3]);
    world.enable<Position>(ids[4]);
    world.get_mut<Position>(ids[5000]).y = 1;
    world.remove_resource<Health>();
    world.set_resource(Mass{2});
    world.set_resource(Position{});

    const Diff found = diff(before, snapshot(world));
    EXPECT_EQ(found.added, Ids{successor});
    EXPECT_EQ(found.removed, Ids{ids[0]});
    EXPECT_EQ(found.components, (Differences{{ids[1], "Frozen", Kind::added},
                                             {ids[2], "Position", Kind::removed},
                                             {ids[3], "Position", Kind::disabled},
                                             {ids[4], "Position", Kind::enabled},
                                             {ids[5000], "Position", Kind::changed}}));
    EXPECT_EQ(found.resources, (Differences{{{}, "Health", Kind::removed},
                                            {{}, "Mass", Kind::changed},
                                            {{}, "Position", Kind::added}}));
    EXPECT_TRUE(mentions(to_string(found), {to_string(ids[5000]) + ": Position changed\n"}));
}

TEST_P(Diffs, ReportOrderAndFreeIdsWhenNothingElseDiffers) {
    const Ids ids = spawn_movers(world, 3);
    const Snapshot before = snapshot(world);
    world.add<Enemy>(ids[0]);
    world.remove<Enemy>(ids[0]);
    const Snapshot reordered = snapshot(world);
    world.destroy(world.spawn());
    EXPECT_EQ(to_string(diff(before, reordered)), "the order of rows differs\n");
    EXPECT_EQ(to_string(diff(reordered, snapshot(world))), "the free ids differ\n");
}

TEST_P(Diffs, AdmitThatAValueWithoutAHashMayHaveChanged) {
    const Entity entity = world.spawn(Name{"old"});
    const Snapshot before = snapshot(world);
    world.set(entity, Name{"new"});
    EXPECT_EQ(diff(before, snapshot(world)).components,
              (Differences{{entity, "Name", Kind::unknown}}));
}

} // namespace
} // namespace varve::test

#include <cstddef>
#include <vector>

#include "history/scene.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(Restore);

TEST_P(Restore, BringsBackIdsOrderValuesEnabledBitsAndResourcesInAnyOrder) {
    populate(world);
    std::vector<Snapshot> snapshots;
    std::vector<std::string> states;
    for (int round = 0; round < 5; ++round) {
        snapshots.push_back(snapshot(world));
        states.push_back(contents(world));
        churn(world, round);
    }
    for (const std::size_t at : {4U, 0U, 3U, 3U, 1U, 4U, 2U, 0U}) {
        restore(world, snapshots[at]);
        ASSERT_TRUE(is_valid(world));
        ASSERT_EQ(contents(world), states[at]);
        ASSERT_EQ(state_hash(world), state_hash(snapshots[at]));
        if (at % 2 == 1) {
            churn(world, 7);
            world.shrink();
        }
    }
}

TEST_P(Restore, TheSameCallsThenGiveTheSameIdsAndOrder) {
    populate(world);
    const Snapshot before = snapshot(world);
    const Ids spawned = spawn_some(world);
    churn(world, 0);
    const std::string first_time = contents(world);

    restore(world, before);
    churn(world, 4); // Makes the same tables in another order.
    restore(world, before);
    EXPECT_FALSE(world.alive(spawned[0]));
    EXPECT_EQ(spawn_some(world), spawned);
    churn(world, 0);
    EXPECT_EQ(contents(world), first_time);
}

TEST_P(Restore, ADefaultSnapshotGivesTheStateOfANewWorld) {
    populate(world);
    restore(world, Snapshot());
    World fresh;
    EXPECT_EQ(contents(world), contents(fresh));
    EXPECT_EQ(state_hash(world), state_hash(fresh));
    EXPECT_EQ(spawn_some(world), spawn_some(fresh));
}

TEST_P(Restore, CopiesAndDestroysNonTrivialValuesProperly) {
    Ids ids(300);
    world.spawn_batch(ids, Counted(1), Name{long_text(1)});
    const Snapshot before = snapshot(world);
    EXPECT_EQ(Counted::live(), 600);

    world.destroy_batch(every_nth(ids, 3));
    world.set(ids[1], Counted(2));
    world.get_mut<Name>(ids[2]).text.clear();
    world.spawn(Counted(3), Enemy{});
    restore(world, before);
    EXPECT_EQ(Counted::live(), 600);
    for (const Entity entity : ids) {
        ASSERT_EQ(world.get<Counted>(entity).value(), 1);
        ASSERT_EQ(world.get<Name>(entity).text, long_text(1));
    }
}

TEST_P(Restore, CachedQueriesKeepWorking) {
    populate(world);
    const auto older = world.query<const Position, const Health>();
    const Ids order = visited(older);
    const Snapshot before = snapshot(world);
    churn(world, 0);
    const auto newer = world.query<const Position, const Health>();
    const Ids later_order = visited(newer);
    const Snapshot after = snapshot(world);

    restore(world, before);
    EXPECT_EQ(visited(older), order);
    EXPECT_EQ(visited(newer), order);
    restore(world, after);
    EXPECT_EQ(visited(older), later_order);
}

TEST_P(Restore, RefsFollowTheirEntities) {
    const Ids ids = spawn_movers(world, 100);
    const Snapshot before = snapshot(world);
    const auto moved = world.ref<Position>(ids[5]);
    const auto revived = world.ref<Position>(ids[6]);
    const auto unborn = world.ref<Position>(world.spawn(Position{}));
    world.add<Enemy>(ids[5]);
    world.destroy(ids[6]);
    moved.get_mut().x = -1;
    EXPECT_EQ(revived.try_get(), nullptr);
    EXPECT_NE(unborn.try_get(), nullptr);

    restore(world, before);
    EXPECT_EQ(moved.get().x, 5);
    EXPECT_EQ(revived.get().x, 6);
    EXPECT_EQ(unborn.try_get(), nullptr);

    moved.get_mut().x = 50;
    EXPECT_EQ(snapshot(world).get<Position>(ids[5]).x, 50);
}

TEST_P(Restore, ChangedAndAddedReportWhatItAltered) {
    const Ids ids = spawn_movers(world, many);
    const auto changed = world.query<Changed<Position>>();
    const auto added = world.query<Added<Position>>();
    const Snapshot before = snapshot(world);
    world.get_mut<Position>(ids[3]).x = -1;
    world.destroy(ids[70]);
    world.remove<Position>(ids[5000]);
    world.add<Enemy>(ids[6000]);
    visited(changed);
    visited(added);

    restore(world, before);
    EXPECT_EQ(matches(changed), (Ids{ids[3], ids[70], ids[5000]}));
    EXPECT_EQ(matches(added), (Ids{ids[70], ids[5000]}));
}

TEST_P(Restore, AForkHasTheSameStateAndFutureButIsIndependent) {
    populate(world);
    const Snapshot before = snapshot(world);
    World other = fork(before);
    EXPECT_EQ(other.find_component<Health>(), world.find_component<Health>());
    EXPECT_EQ(other.info(other.find_component("Health")).storage, GetParam());

    churn(other, 0);
    EXPECT_TRUE(is_valid(other));
    EXPECT_EQ(contents(world), contents(before));
    churn(world, 0);
    EXPECT_EQ(contents(other), contents(world));
    EXPECT_EQ(state_hash(other), state_hash(world));
}

TEST_P(Restore, WorksInAWorldWithOtherComponentIds) {
    World other;
    other.spawn(Enemy{}, Label{long_text()}, Velocity{});
    other.component<Frozen>({.name = "Frozen", .storage = GetParam()});
    other.component<Health>({.name = "Health", .storage = GetParam()});
    other.spawn(Health{}, Frozen{});
    populate(world);

    for (int round = 0; round < 3; ++round) {
        restore(other, snapshot(world));
        ASSERT_TRUE(is_valid(other));
        EXPECT_EQ(state_hash(other), state_hash(world));
        churn(other, round);
        churn(world, round);
        EXPECT_EQ(contents(other), contents(world));
        EXPECT_EQ(to_string(diff(snapshot(other), snapshot(world))), "");
    }
}

using RestoreKeeps = WorldTest;

TEST_F(RestoreKeeps, TheAddressesOfStableValuesOnEntitiesThatStayAlive) {
    world.component<Name>({.storage = Storage::stable});
    Ids ids(200);
    world.spawn_batch(ids, Name{long_text()});
    const Name* const moved = &world.get<Name>(ids[1]);
    const Name* const last = &world.get<Name>(ids.back());
    const Snapshot before = snapshot(world);
    world.destroy(ids[0]);
    world.add<Enemy>(ids[1]);
    world.get_mut<Name>(ids[1]).text = "other";

    restore(world, before);
    ASSERT_EQ(&world.get<Name>(ids[1]), moved);
    EXPECT_EQ(&world.get<Name>(ids.back()), last);
    EXPECT_EQ(moved->text, long_text());
}

TEST_F(RestoreKeeps, TheAddressOfAResource) {
    world.set_resource(Name{long_text(1)});
    const Name* const name = &world.resource<Name>();
    const Snapshot before = snapshot(world);
    world.resource_mut<Name>().text = "other";

    restore(world, before);
    ASSERT_EQ(&world.resource<Name>(), name);
    EXPECT_EQ(name->text, long_text(1));
}

TEST_F(RestoreKeeps, TransientComponentsOnlyOnEntitiesThatStayAlive) {
    world.component<Owned>({.transient = true});
    const Entity stays = world.spawn(Position{}, Owned{std::make_unique<int>(1)});
    const Entity revived = world.spawn(Position{}, Owned{std::make_unique<int>(2)});
    const Snapshot before = snapshot(world);
    EXPECT_FALSE(before.has<Owned>(stays));
    *world.get_mut<Owned>(stays).value = 10;
    world.destroy(revived);
    const Entity unborn = world.spawn(Owned{std::make_unique<int>(3)});

    restore(world, before);
    EXPECT_EQ(*world.get<Owned>(stays).value, 10);
    EXPECT_FALSE(world.has<Owned>(revived));
    EXPECT_EQ(world.count<Owned>(), 1U);
    world.destroy(revived);
    EXPECT_EQ(world.spawn(), unborn);
    EXPECT_FALSE(world.has<Owned>(unborn));
}

TEST_F(RestoreKeeps, TransientResources) {
    world.component<Owned>({.transient = true});
    world.set_resource(Owned{std::make_unique<int>(1)});
    const Snapshot before = snapshot(world);
    EXPECT_EQ(before.try_resource<Owned>(), nullptr);
    *world.resource_mut<Owned>().value = 2;

    restore(world, before);
    EXPECT_EQ(*world.resource<Owned>().value, 2);
}

} // namespace
} // namespace varve::test

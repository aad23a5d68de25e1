#include "history/scene.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(HistoryMisuse);

TEST_P(HistoryMisuse, AnUncopyableValueIsNamedAndSpoilsNoLaterSnapshot) {
    populate(world);
    History history(world);
    history.record();
    churn(world, 2);
    const Entity owner = world.spawn(Owned{});
    EXPECT_TRUE(mentions(EXPECT_REFUSED(world, Errc::invalid_component, history.record()),
                         {"Owned", "transient"}));
    EXPECT_EQ(history.size(), 1U);

    world.destroy(owner);
    world.set_resource(Owned{});
    EXPECT_REFUSED(world, Errc::invalid_component, snapshot(world));
    world.remove_resource<Owned>();
    EXPECT_EQ(contents(snapshot(world)), contents(world));
}

TEST_P(HistoryMisuse, ACopyThatThrowsChangesNothing) {
    Ids ids(200);
    world.spawn_batch(ids, Counted(1));
    Counted::fail_after(100);
    EXPECT_ROLLED_BACK(world, snapshot(world));

    const Snapshot before = snapshot(world);
    world.destroy_batch(every_nth(ids, 2));
    Counted::fail_after(100);
    EXPECT_ROLLED_BACK(world, restore(world, before));
    restore(world, before);
    EXPECT_EQ(world.count<Counted>(), 200U);
}

TEST_P(HistoryMisuse, SnapshotAndRestoreAreRefusedDuringAnIteration) {
    const Snapshot before = snapshot(world);
    world.spawn(Position{});
    world.each([&](const Position&) {
        EXPECT_REFUSED(world, Errc::iterating, snapshot(world));
        EXPECT_TRUE(mentions(EXPECT_REFUSED(world, Errc::iterating, restore(world, before)),
                             {"restore", "after the loop"}));
    });
}

TEST_P(HistoryMisuse, AHashDuringAnIterationHidesNoLaterWrite) {
    spawn_movers(world, 3);
    world.each([&](Position& position) {
        try {
            static_cast<void>(state_hash(world));
        } catch (const Error& error) {
            EXPECT_EQ(error.code(), Errc::iterating);
        }
        position.x += 10;
    });
    const Snapshot after = snapshot(world);
    EXPECT_EQ(contents(after), contents(world));
    EXPECT_EQ(state_hash(after), state_hash(world));
}

TEST_P(HistoryMisuse, ARewindIsRefusedWhileCommandsWait) {
    History history(world);
    history.record();
    Commands commands(world);
    commands.destroy(world.spawn(Position{}));
    history.record();
    EXPECT_TRUE(mentions(EXPECT_REFUSED(world, Errc::pending_commands, history.rewind(0)),
                         {"Apply or discard"}));
    EXPECT_EQ(history.newest(), 1U);

    commands.discard();
    history.rewind(0);
    EXPECT_EQ(world.size(), 0U);
}

TEST_P(HistoryMisuse, ASnapshotWhoseTypesDisagreeIsRefused) {
    world.spawn(Position{1, 2});
    const auto expect_refused = [&](auto register_position) {
        World other;
        other.spawn(Enemy{});
        register_position(other);
        EXPECT_TRUE(mentions(
            EXPECT_REFUSED(world, Errc::incompatible, restore(world, snapshot(other))), {"fork"}));
        EXPECT_FALSE(world.find_component<Enemy>());
    };
    const Storage same = GetParam();
    const Storage another = same == Storage::table ? Storage::sparse : Storage::table;
    expect_refused([&](World& in) { in.component<Position>({"Position", another}); });
    expect_refused([&](World& in) { in.component<Position>({"Place", same}); });
    expect_refused([&](World& in) { in.component<Position>({"Position", same, true}); });
    expect_refused([&](World& in) { in.component<Velocity>({"Position", same}); });
}

TEST_P(HistoryMisuse, ReadingWhatASnapshotLacksIsAnError) {
    const Entity entity = world.spawn(Position{});
    const Snapshot before = snapshot(world);
    EXPECT_ERROR(Errc::dead_entity, before.get<Position>(world.spawn(Position{})));
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::missing_component, before.get<Health>(entity)),
                         {"Health", to_string(entity)}));
    EXPECT_ERROR(Errc::missing_component, before.resource<Mass>());
    EXPECT_ERROR(Errc::invalid_component, before.info(world.component<Enemy>()));
}

TEST_P(HistoryMisuse, ATickThatIsNotHeldIsAnError) {
    EXPECT_ERROR(Errc::missing_tick, History(world, {.ticks = 0}));
    History history(world);
    EXPECT_ERROR(Errc::missing_tick, history.oldest());
    EXPECT_ERROR(Errc::missing_tick, history.newest());
    history.record(4);
    history.record(6);
    world.spawn(Position{});
    EXPECT_ERROR(Errc::missing_tick, history.at(5));
    EXPECT_TRUE(mentions(EXPECT_REFUSED(world, Errc::missing_tick, history.rewind(3)),
                         {"tick 3", "4 to 6"}));
    EXPECT_EQ(history.size(), 2U);
}

} // namespace
} // namespace varve::test

#include <span>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

using Watcher = Query<Changed<Position>>;

// A query that has seen everything so far.
Watcher caught_up(World& world) {
    Watcher watcher = world.query<Changed<Position>>();
    visited(watcher);
    return watcher;
}

STORAGE_SUITE(Changes);

TEST_P(Changes, TheFirstRunMatchesAllAndTheNextNothing) {
    const Ids ids = spawn_movers(world, many);
    world.spawn(Velocity{});
    const Watcher earlier = caught_up(world);
    const Watcher watcher = world.query<Changed<Position>>();
    EXPECT_EQ(matches(watcher), ids);
    EXPECT_EQ(matches(watcher), Ids{});
}

TEST_P(Changes, EveryWriteByIdMarksExactlyItsEntity) {
    const Ids ids = spawn_movers(world, many);
    const ComponentId id = world.component<Position>();
    const Position value;
    const auto writer = world.query<Position>();
    const Watcher watcher = caught_up(world);
    const Ids written = every_nth(ids, 800);

    world.set(written[0], value);
    world.assign(written[1], value);
    world.emplace<Position>(written[2], 1, 2);
    world.get_mut<Position>(written[3]);
    world.try_get_mut<Position>(written[4]);
    world.set(written[5], id, &value);
    world.assign(written[6], id, &value);
    world.get_mut(written[7], id);
    world.ref<Position>(written[8]).get_mut().x = 1;
    writer.get_mut<Position>(written[9]).x = 1;
    world.set_batch({&written[10], 2}, value);
    EXPECT_EQ(matches(watcher), written);
    EXPECT_EQ(matches(watcher), Ids{});
}

TEST_P(Changes, CommandsMarkWhatTheyWriteWhenApplied) {
    const Ids ids = spawn_movers(world, 5);
    const Watcher watcher = caught_up(world);
    Commands commands(world);
    commands.set(ids[0], Position{});
    commands.update<Position>(ids[1], [](Position&) {});
    commands.add<Position>(ids[2]);
    commands.add<Enemy>(ids[3]);
    const Entity fresh = commands.spawn(Position{});
    EXPECT_EQ(matches(watcher), Ids{});
    commands.apply();
    EXPECT_EQ(matches(watcher), sorted({ids[0], ids[1], fresh}));
}

TEST_P(Changes, ANewValueCountsHoweverItCame) {
    const Entity bare = world.spawn();
    world.spawn(Position{});
    const Watcher watcher = caught_up(world);
    Ids ids(100);
    world.spawn_batch(ids, Position{});
    ids.push_back(world.spawn(Position{}));
    world.add<Position>(bare);
    ids.push_back(bare);
    EXPECT_EQ(matches(watcher), sorted(ids));
}

TEST_P(Changes, ReadsTogglesAndOtherComponentsMarkNothing) {
    const Ids ids = spawn_movers(world, 100);
    const Watcher watcher = caught_up(world);
    EXPECT_EQ(world.get<Position>(ids[1]).x, world.ref<Position>(ids[1]).get().x);
    visited(world.query<const Position, Velocity>());
    visited(world.query<With<Position>>());
    EXPECT_EQ(world.query<Position>().count(), 100U);
    world.add<Position>(ids[2]);
    world.disable<Position>(ids[3]);
    world.enable<Position>(ids[3]);
    world.set(ids[4], Health{});
    world.get_mut<Health>(ids[4]);
    EXPECT_EQ(matches(watcher), Ids{});
}

TEST_P(Changes, MarksFollowTheirEntitiesThroughMoves) {
    const Ids ids = spawn_movers(world, many);
    const Watcher watcher = caught_up(world);
    const Ids written = {ids[1], ids[4999], ids[many - 2]};
    world.set_batch(written, Position{});
    world.get_mut<Position>(ids[0]);
    world.destroy(ids[0]);
    world.add<Enemy>(ids[1]);
    world.destroy_batch(shuffled(every_nth(ids, 2)));
    world.set_batch(Ids{ids[3], ids[4999]}, Mass{});
    world.clear<Velocity>();
    world.shrink();
    EXPECT_EQ(matches(watcher), written);
}

TEST_P(Changes, EveryLoopMarksExactlyTheRowsThatItHandsOutMutably) {
    const Ids ids = spawn_movers(world, 300);
    world.set_batch(every_nth(ids, 3), Frozen{});
    world.disable<Frozen>(ids[0]);
    Ids frozen = every_nth(ids, 3);
    frozen.erase(frozen.begin());
    const auto writer = world.query<Position, Frozen>();
    const Watcher watcher = caught_up(world);

    writer.each([](Position&) {});
    EXPECT_EQ(matches(watcher), frozen);
    writer.each_span([](std::span<Position>) {});
    EXPECT_EQ(matches(watcher), frozen);
    for (auto [entity, position] : writer) {
        position.y = 1;
    }
    EXPECT_EQ(matches(watcher), frozen);
    world.each<Frozen>([](Position*) {});
    EXPECT_EQ(matches(watcher), frozen);
}

TEST_P(Changes, ARangeForThatBreaksMarksOnlyTheRowsItReached) {
    const Ids ids = spawn_movers(world, many);
    const Watcher watcher = caught_up(world);
    for (auto [entity, position] : world.query<Position>()) {
        if (entity == ids[99]) {
            break;
        }
    }
    EXPECT_EQ(matches(watcher), Ids(ids.begin(), ids.begin() + 100));
}

TEST_P(Changes, ACallbackThatThrowsStillMarksWhatItWrote) {
    const Ids ids = spawn_movers(world, 1);
    const Watcher watcher = caught_up(world);
    const auto fail = [](Position&) { throw Counted::Failure{}; };
    EXPECT_THROW(world.each(fail), Counted::Failure);
    EXPECT_EQ(matches(watcher), ids);
}

TEST_P(Changes, AQueryIgnoresItsOwnWritesWhichOthersSee) {
    const Ids ids = spawn_movers(world, 100);
    const Watcher other = caught_up(world);
    const auto query = world.query<Position, Changed<Position>>();
    EXPECT_EQ(matches(query), ids);
    EXPECT_EQ(matches(query), Ids{});
    EXPECT_EQ(matches(other), ids);
    world.get_mut<Position>(ids[5]);
    EXPECT_EQ(matches(query), Ids{ids[5]});
    EXPECT_EQ(matches(query), Ids{});
    EXPECT_EQ(matches(other), Ids{ids[5]});
}

TEST_P(Changes, InACallbackTheWorldsWritesAreForeignAndTheQuerysAreItsOwn) {
    const Ids ids = spawn_movers(world, 4);
    const auto query = world.query<Position, Changed<Position>>();
    visited(query);
    world.get_mut<Position>(ids[1]);
    Ids seen;
    query.each([&](Entity entity, Position&) {
        append(seen, entity);
        world.set(entity, Position{});
        world.set(ids[2], Position{});
        query.get_mut<Position>(ids[3]).x = 1;
    });
    EXPECT_EQ(seen, Ids{ids[1]});
    EXPECT_EQ(matches(query), sorted({ids[1], ids[2]}));
}

TEST_P(Changes, BetweenRunsTheQuerysWritesAreItsOwnUntilAnotherWatcherRuns) {
    const Ids ids = spawn_movers(world, 2);
    const Watcher other = caught_up(world);
    const auto query = world.query<Position, Changed<Position>>();
    visited(query);
    query.get_mut<Position>(ids[0]).y = 1;
    EXPECT_EQ(query.count(), 0U);
    EXPECT_EQ(matches(other), ids);

    query.get_mut<Position>(ids[1]).y = 1;
    EXPECT_EQ(matches(other), Ids{ids[1]});
    EXPECT_EQ(matches(query), Ids{ids[1]});
}

TEST_P(Changes, AWatcherNestedInAWritingLoopSeesItsWritesAfterwards) {
    const Ids ids = spawn_movers(world, 2);
    const Watcher inner = caught_up(world);
    world.each([&](Position& position) {
        ++position.y;
        visited(inner);
    });
    const Ids later = matches(inner);
    ASSERT_FALSE(later.empty());
    EXPECT_EQ(later.back(), ids.back());
}

TEST_P(Changes, AForeignWriteSurvivesTheQuerysOwnLaterVisit) {
    const Ids ids = spawn_movers(world, many);
    const auto query = world.query<Position, Changed<Position>>();
    query.each([&](Entity entity, Position&) {
        if (entity == ids[0]) {
            world.set(ids.back(), Position{});
        }
    });
    EXPECT_EQ(matches(query), Ids{ids.back()});
}

TEST_P(Changes, EachQueryHasItsOwnCursorAndCopiesShareOne) {
    const Ids ids = spawn_movers(world, 300);
    const Watcher slow = caught_up(world);
    const Watcher fast = caught_up(world);
    Watcher copy;
    copy = fast;
    for (const Entity entity : ids) {
        world.get_mut<Position>(entity);
        ASSERT_EQ(visited(fast), Ids{entity});
    }
    EXPECT_EQ(matches(copy), Ids{});
    EXPECT_EQ(matches(slow), ids);
}

TEST_P(Changes, AnAbandonedRunConsumesNothing) {
    const Ids ids = spawn_movers(world, 100);
    const Watcher watcher = caught_up(world);
    const Ids written = every_nth(ids, 10);
    world.set_batch(written, Position{});
    for (const auto [entity] : watcher) {
        if (entity == written.back()) {
            break;
        }
    }
    EXPECT_THROW(watcher.each([] { throw Counted::Failure{}; }), Counted::Failure);
    EXPECT_EQ(matches(watcher), written);
}

TEST_P(Changes, CountSlicesAndGroupsConsumeNothing) {
    const Ids ids = spawn_movers(world, 10);
    auto query = world.query<const Position, Changed<Position>>();
    query.group_by<Position>([](const Position& position) { return position.x % 2; });
    visited(query);
    world.get_mut<Position>(ids[3]);
    world.get_mut<Position>(ids[4]);
    EXPECT_EQ(query.count(), 2U);
    EXPECT_EQ(visited(query.slice(0, 100)), (Ids{ids[4], ids[3]}));
    EXPECT_EQ(visited(query.group(1)), Ids{ids[3]});
    EXPECT_EQ(visited(query), (Ids{ids[4], ids[3]}));
    EXPECT_EQ(query.count(), 0U);
}

TEST_P(Changes, SeveralTermsMustAllHold) {
    const Ids ids = spawn_movers(world, 4);
    const auto query = world.query<Changed<Position>, Changed<Velocity>>();
    visited(query);
    world.set_batch(Ids{ids[0], ids[1], ids[3]}, Position{});
    world.set_batch(Ids{ids[1], ids[2], ids[3]}, Velocity{});
    world.disable<Position>(ids[3]);
    EXPECT_EQ(matches(query), Ids{ids[1]});
}

TEST_P(Changes, AreTrackedForATypeFirstUsedAfterTheQueryWasMade) {
    World late;
    const Watcher watcher = caught_up(late);
    register_components(late, GetParam());
    const Ids ids = spawn_movers(late, 3);
    EXPECT_EQ(matches(watcher), ids);
    late.get_mut<Position>(ids[1]);
    EXPECT_EQ(matches(watcher), Ids{ids[1]});
}

TEST_P(Changes, AreStillTrackedOnceAnotherWatcherIsGone) {
    const Ids ids = spawn_movers(world, 3);
    const Watcher watcher = caught_up(world);
    caught_up(world);
    world.shrink();
    world.get_mut<Position>(ids[1]);
    EXPECT_EQ(matches(watcher), Ids{ids[1]});
}

} // namespace
} // namespace varve::test

#include <varve/history.hpp>

#include "observer/journal.hpp"

namespace varve::test {
namespace {

JOURNAL_SUITE(Events);

TEST_P(Events, AnEventReachesItsEntitysObserversAndTheGeneralOnesInOrder) {
    const Ids e = spawn_movers(world, 2);
    const auto noting = [this](std::string_view what) {
        return [this, what](Entity entity, const Hit& hit) { note(what, entity, hit.damage); };
    };
    const Observer first = world.on_event<Hit>(noting("first"));
    const Observer aimed = world.on_event<Hit>(e[1], noting("aimed"));
    const Observer last = world.on_event<Hit>(noting("last"));
    world.emit(e[0], Hit{1});
    world.emit(e[1], Hit{2});
    world.emit(e[1], Mass{3});
    world.set(e[1], Hit{4});
    EXPECT_EQ(journal(), "first 0=1, last 0=1, first 1=2, aimed 1=2, last 1=2");
}

TEST_P(Events, ADeadEntityGetsNoneAndItsSuccessorHasNoneOfItsObservers) {
    const Entity old = world.spawn();
    const auto noting = [this](Entity entity, const Hit&) { note("hit", entity); };
    const Observer aimed = world.on_event<Hit>(old, noting);
    world.destroy(old);
    world.emit(world.spawn(), Hit{});
    EXPECT_TRUE(
        mentions(EXPECT_ERROR(Errc::dead_entity, world.emit(old, Hit{})), {to_string(old), "Hit"}));
    EXPECT_ERROR(Errc::dead_entity, world.on_event<Hit>(old, noting));
    EXPECT_EQ(journal(), "");
}

TEST_P(Events, ARecordedEventComesLastIfItsEntityIsStillAlive) {
    const Entity doomed = world.spawn();
    watch_health();
    const Observer heard = world.on_event<Counted>(
        [this](Entity entity, const Counted& event) { note("event", entity, event.value()); });
    Commands commands(world);
    const Entity entity = commands.spawn();
    commands.emit(entity, Counted(1));
    commands.emit(doomed, Counted(2));
    commands.emit(entity, Counted(3));
    commands.add<Health>(entity);
    commands.destroy(doomed);
    commands.apply();
    EXPECT_EQ(journal(), "add 1=0, event 1=1, event 1=3");
    EXPECT_EQ(Counted::live(), 0);
}

TEST_P(Events, AnEventByIdReachesTypedObserversAndTheOtherWayRound) {
    const Entity entity = world.spawn();
    const ComponentId id = world.component<Hit>();
    const Observer typed =
        world.on_event<Hit>([this](Entity at, const Hit& hit) { note("typed", at, hit.damage); });
    const Observer by_id = world.on_event(entity, id, [this](Entity at, const void* hit) {
        note("id", at, static_cast<const Hit*>(hit)->damage);
    });
    const Hit hit{1};
    world.emit(entity, id, &hit);
    world.emit(entity, Hit{2});
    EXPECT_EQ(journal(), "typed 0=1, id 0=1, typed 0=2, id 0=2");
}

TEST_P(Events, ARestoreFiresOnlyOnRestore) {
    const Ids e = {world.spawn(Health{1}), world.spawn(Health{2})};
    const Snapshot before = snapshot(world);
    world.destroy(e[0]);
    world.set(e[1], Health{3});
    world.spawn(Health{4});
    watch_health();
    const Observer entered = world.on_enter<With<Health>>([this](Entity at) { note("enter", at); });
    const Observer restored = world.on_restore([&](Commands& commands) {
        note("restore", e[0], world.get<Health>(e[0]).hp);
        commands.add<Enemy>(e[0]);
    });
    restore(world, before);
    EXPECT_EQ(journal(), "restore 0=1");
    EXPECT_TRUE(world.has<Enemy>(e[0]));
    world.remove<Health>(e[1]);
    EXPECT_EQ(journal(), "remove 1=2");
}

} // namespace
} // namespace varve::test

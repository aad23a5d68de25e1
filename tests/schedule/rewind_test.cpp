#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

class Rewind : public ScheduleTest {
protected:
    std::string play(int ticks) {
        std::string all;
        for (int count = 0; count < ticks; ++count) {
            all += tick(0.75F) + '.';
        }
        return all;
    }

    System add_watcher(const char* name) {
        return schedule.add<Changed<Health>>(
            name, [this](const Health& health) { log += std::to_string(health.hp); });
    }
};

TEST_F(Rewind, TakesBackTheClockTimersAndLocals) {
    note("t").every(2);
    note("f").fixed(1);
    note("o").once().run_if([](Local<int> asked) { return ++*asked >= 4; });
    schedule.add("count", [this](Local<int> calls) { log += std::to_string(++*calls); });
    for (const int ticks_before : {0, 2}) {
        play(ticks_before);
        const Snapshot saved = snapshot(world);
        const float alpha = schedule.alpha("f");
        const std::string future = play(7);
        restore(world, saved);
        EXPECT_EQ(schedule.ticks(), ticks_before);
        EXPECT_EQ(schedule.elapsed(), 0.75 * ticks_before);
        EXPECT_EQ(schedule.alpha("f"), alpha);
        EXPECT_EQ(play(7), future);
        restore(world, saved);
    }
}

TEST_F(Rewind, TakesBackEventsAndHowFarEachReaderGot) {
    schedule.add("read", [this](EventReader<Hit> hits) { log += std::to_string(hits.size()); });
    schedule.send(Hit{});
    tick();
    schedule.send(Hit{});
    schedule.send(Hit{});
    const Snapshot saved = snapshot(world);
    EXPECT_EQ(play(3), "2.0.0.");
    schedule.send(Hit{});
    restore(world, saved);
    EXPECT_EQ(play(3), "2.0.0.");
}

TEST_F(Rewind, TakesBackWhatChangedHasSeenAndAddsNoChangeOfItsOwn) {
    const Ids ids = spawn_living(world, 4);
    add_watcher("watch");
    EXPECT_EQ(tick(), "0123");
    world.assign(ids[1], Health{7});
    const Snapshot saved = snapshot(world);
    EXPECT_EQ(tick(), "7");
    world.assign(ids[2], Health{8});
    world.destroy(ids[3]);
    restore(world, saved);
    EXPECT_EQ(play(2), "7..");
}

TEST_F(Rewind, TakesBackWhatAQueryParameterHasSeenAdded) {
    schedule.add("new", [this](Query<Added<Health>>& born) { born.each([&] { log += 'n'; }); });
    const Ids ids = spawn_living(world, 3);
    tick();
    spawn_living(world, 2);
    const Snapshot saved = snapshot(world);
    world.destroy_batch(ids);
    EXPECT_EQ(tick(), "nn");
    restore(world, saved);
    EXPECT_EQ(play(2), "nn..");
}

TEST_F(Rewind, LeavesCapturesPausingTheTimeScaleAndEnabling) {
    schedule.add("count", [this, calls = 0]() mutable { log += std::to_string(++calls); });
    const System other = note("a");
    const Snapshot saved = snapshot(world);
    tick();
    other.disable();
    schedule.pause();
    schedule.set_time_scale(2);
    restore(world, saved);
    EXPECT_TRUE(schedule.paused());
    EXPECT_EQ(schedule.time_scale(), 2);
    schedule.resume();
    EXPECT_EQ(tick(), "2");
}

TEST_F(Rewind, ReachesBackToBeforeTheScheduleOrASystemWasMade) {
    World fresh;
    const Snapshot empty = snapshot(fresh);
    schedule = Schedule(fresh);
    schedule.add("count", [this](Local<int> calls) { log += std::to_string(++*calls); });
    EXPECT_EQ(play(2), "1.2.");
    restore(fresh, empty);
    EXPECT_EQ(schedule.ticks(), 0U);
    EXPECT_EQ(play(2), "1.2.");
}

TEST_F(Rewind, StateIsInTheHash) {
    const auto hash_after = [](float dt, int local, int damage) {
        World fresh;
        Schedule own(fresh);
        own.add("keep", [local](Local<int> kept, EventReader<Hit>) { *kept = local; });
        own.tick(dt);
        own.send(Hit{damage});
        return state_hash(fresh);
    };
    EXPECT_EQ(hash_after(1, 1, 1), hash_after(1, 1, 1));
    EXPECT_NE(hash_after(2, 1, 1), hash_after(1, 1, 1));
    EXPECT_NE(hash_after(1, 2, 1), hash_after(1, 1, 1));
    EXPECT_NE(hash_after(1, 1, 2), hash_after(1, 1, 1));
}

TEST_F(Rewind, NeedsALocalThatCanBeCopied) {
    schedule.add("hoard", [](Local<Owned>) {});
    tick();
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_component, snapshot(world)), {"Owned"}));
}

TEST_F(Rewind, KeepsSchedulesApartByNameAndThenByAge) {
    Schedule second(world);
    Schedule menu(world, {.name = "menu"});
    schedule.tick(1);
    second.tick(2);
    menu.tick(3);

    World copy = fork(snapshot(world));
    const Schedule menu_again(copy, {.name = "menu"});
    const Schedule first_again(copy);
    const Schedule second_again(copy);
    EXPECT_EQ(first_again.elapsed(), 1);
    EXPECT_EQ(second_again.elapsed(), 2);
    EXPECT_EQ(menu_again.elapsed(), 3);
}

TEST_F(Rewind, KeepsWhatChangedHasSeenThroughAForkThatShrinks) {
    spawn_living(world, 2);
    add_watcher("watch");
    tick();
    World copy = fork(snapshot(world));
    schedule = Schedule(copy);
    add_watcher("watch");
    copy.shrink();
    EXPECT_EQ(tick(), "");
}

TEST_F(Rewind, StateOutlivesItsScheduleUntilItIsReset) {
    const auto play_level = [&](bool resets) {
        Schedule level(world, {.name = "level"});
        level.add("setup", [this] { log += 's'; }).once();
        level.add<Changed<Health>>("count", [this](Local<int> n) { log += std::to_string(++*n); });
        if (resets) {
            level.reset();
        }
        level.tick(1);
        return std::exchange(log, {}) + " at " + std::to_string(level.ticks());
    };
    const Entity entity = world.spawn(Health{});
    tick();
    EXPECT_EQ(play_level(false), "s1 at 1");
    world.assign(entity, Health{});
    EXPECT_EQ(play_level(false), "2 at 2");
    EXPECT_EQ(play_level(true), "s1 at 1");
    EXPECT_EQ(schedule.ticks(), 1U);
}

using SlowWatcher = Rewind;

TEST_F(SlowWatcher, MissesNoChangeWhileItWaitsOrIsDisabled) {
    const Ids ids = spawn_living(world, 3);
    const System watcher = add_watcher("watch").every(3);
    EXPECT_EQ(tick(3), "012");
    world.assign(ids[0], Health{5});
    EXPECT_EQ(tick(), "");
    watcher.disable();
    world.assign(ids[2], Health{6});
    EXPECT_EQ(tick(9), "");
    watcher.enable();
    EXPECT_EQ(tick(2), "56");
}

// The hash takes these names, so it would otherwise differ between compilers.
TEST(ScheduleState, GoesByItsFullNameOnEveryCompiler) {
    World world;
    Schedule schedule(world);
    schedule.add<Changed<Position>>("watch", [](Entity) {});
    const Snapshot before = snapshot(world);
    schedule.tick(1);
    EXPECT_EQ(to_string(diff(before, snapshot(world))),
              "resource: varve::detail::ChangeCursors added\n"
              "resource: varve::detail::ScheduleState added\n");
}

} // namespace
} // namespace varve::test

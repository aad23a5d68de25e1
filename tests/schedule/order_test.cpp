#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

using Phases = ScheduleTest;

TEST_F(Phases, RunInTheirOrderAndSystemsStartInUpdate) {
    note("e").phase("render");
    note("d").phase("post_update");
    note("c");
    note("C").phase("update");
    note("b").phase("pre_update");
    note("a").phase("input");
    EXPECT_EQ(tick(), "abcCde");
}

TEST_F(Phases, AreAddedLastOrBesideAnother) {
    note("u");
    tick();
    schedule.add_phase("last");
    schedule.add_phase_before("early", "update");
    schedule.add_phase_after("late", "update");
    note("z").phase("last");
    note("r").phase("render");
    note("p").phase("post_update");
    note("l").phase("late");
    note("e").phase("early");
    note("b").phase("pre_update");
    EXPECT_EQ(tick(), "beulprz");
}

TEST_F(Phases, RefuseNamesThatAreEmptyTakenOrUnknown) {
    EXPECT_ERROR(Errc::invalid_name, schedule.add_phase(""));
    EXPECT_ERROR(Errc::duplicate_name, schedule.add_phase("render"));
    EXPECT_ERROR(Errc::duplicate_name, schedule.add_phase_after("input", "update"));
    EXPECT_ERROR(Errc::invalid_system, schedule.add_phase_before("physics", "nowhere"));
    EXPECT_ERROR(Errc::invalid_system, schedule.add_phase_after("physics", "nowhere"));
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_system, note("fall").phase("physics")),
                         {"fall", "physics"}));
    EXPECT_EQ(tick(), "fall");
}

using Ordering = ScheduleTest;

TEST_F(Ordering, FollowsBeforeAndAfterEvenForSystemsAddedLater) {
    note("d").after("c");
    note("c");
    note("a").before("b");
    note("b").before("c").before("d");
    EXPECT_EQ(tick(), "abcd");
    note("0").before("a");
    EXPECT_EQ(tick(), "0abcd");
}

TEST_F(Ordering, HoldsThroughASystemThatIsDisabled) {
    note("c").after("b");
    note("b").after("a").disable();
    note("a");
    EXPECT_EQ(tick(), "ac");
}

TEST_F(Ordering, NamesTheSystemsOfACycleAndRunsNothing) {
    note("bystander");
    note("rock").before("scissors");
    note("scissors").before("paper");
    note("paper").before("rock");
    const std::string message = EXPECT_ERROR(Errc::cycle, tick());
    EXPECT_TRUE(mentions(message, {"rock", "paper", "scissors"}));
    EXPECT_FALSE(mentions(message, {"bystander"}));
    EXPECT_ERROR(Errc::cycle, schedule.graph());
    EXPECT_ERROR(Errc::cycle, schedule.timings());
    EXPECT_EQ(log, "");
    EXPECT_EQ(schedule.ticks(), 0U);
}

TEST_F(Ordering, RefusesASystemThatFollowsItself) {
    note("snake").after("snake");
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::cycle, tick()), {"snake"}));
}

TEST_F(Ordering, ThrowsForAnUnknownSystemUntilItIsAdded) {
    note("cart").after("horse");
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_system, tick()), {"cart", "horse"}));
    note("horse");
    EXPECT_EQ(tick(), "horsecart");
}

TEST_F(Ordering, AcrossPhasesMustAgreeWithThem) {
    note("draw").phase("render").after("move");
    const System move = note("move");
    EXPECT_EQ(tick(), "movedraw");
    move.phase("render").after("poll");
    note("poll").phase("input");
    EXPECT_EQ(tick(), "pollmovedraw");
    move.before("poll");
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::cycle, tick()), {"move", "poll"}));
}

using Conditions = ScheduleTest;

TEST_F(Conditions, MustAllHoldAndAreAskedJustBeforeEachRun) {
    world.set_resource(Score{});
    schedule.add("score", [](Res<Score> score) { ++score->points; });
    note("a")
        .run_if([](Res<const Score> score) { return score->points % 2 == 0; })
        .run_if([](Time time) { return time.tick != 3; });
    std::string runs;
    for (int count = 0; count < 6; ++count) {
        runs += tick() + '.';
    }
    EXPECT_EQ(runs, ".a....a.");
}

TEST_F(Conditions, TakeLocalsQueriesLinksAndAConstWorld) {
    note("l").run_if([](Local<int> calls) { return ++*calls == 2; });
    note("q").run_if([](Query<const Health>& living) { return living.count() != 0; });
    note("n").run_if([](NamesView names, const World& all) {
        return all.try_get<Health>(names.find("boss")) != nullptr;
    });
    EXPECT_EQ(tick(), "");
    const Entity boss = world.spawn(Health{1});
    EXPECT_EQ(tick(), "lq");
    world.names().set(boss, "boss");
    EXPECT_EQ(tick(), "qn");
}

TEST_F(Conditions, ReadEachEventOnce) {
    note("a").run_if([](EventReader<Hit> hits) { return !hits.empty(); });
    EXPECT_EQ(tick(), "");
    schedule.send(Hit{});
    EXPECT_EQ(tick(), "a");
    EXPECT_EQ(tick(), "");
}

TEST_F(Conditions, MayChangeNothing) {
    const System system = note("guarded");
    EXPECT_ERROR(Errc::invalid_system, system.run_if([](Res<Score>) { return false; }));
    EXPECT_ERROR(Errc::invalid_system, system.run_if([](Query<Health>&) { return false; }));
    EXPECT_ERROR(Errc::invalid_system, system.run_if([](Commands&, World&) { return false; }));
    EXPECT_EQ(tick(), "guarded");
}

TEST_F(Conditions, PutOffASystemThatRunsOnce) {
    note("a").once();
    note("b").once().run_if([](Time time) { return time.tick >= 1; });
    EXPECT_EQ(tick(), "a");
    EXPECT_EQ(tick(), "b");
    EXPECT_EQ(tick(), "");
}

using Playback = ScheduleTest;

TEST_F(Playback, ComesAtTheEndOfThePhaseOrAfterAFlush) {
    const auto count = [&](const char* name) {
        return schedule.add(name, [this] { log += std::to_string(world.size()); });
    };
    schedule.add("spawn", [](Commands& commands) { commands.spawn(); });
    const System first = count("first");
    count("second");
    count("later").phase("render");
    EXPECT_EQ(tick(), "001");
    first.flush();
    EXPECT_EQ(tick(), "122");
}

TEST_F(Playback, GoesInTheOrderOfTheSystemsAndFiresObservers) {
    const Entity entity = world.spawn();
    const auto give = [&](const char* name, int hp) {
        return schedule.add(name, [=](Commands& commands) { commands.set(entity, Health{hp}); });
    };
    give("one", 1).after("two");
    give("two", 2);
    const Observer watch = world.on_set<Health>([&](Entity, const Health& health, Commands& more) {
        log += std::to_string(health.hp);
        more.spawn(Enemy{});
    });
    EXPECT_EQ(tick(), "21");
    EXPECT_EQ(world.get<Health>(entity).hp, 1);
    EXPECT_EQ(world.count<Enemy>(), 2U);
}

TEST_F(Playback, SkipsWritesToWhatAnEarlierSystemDestroyed) {
    const Entity victim = world.spawn(Enemy{});
    const Entity survivor = world.spawn();
    schedule.add<Enemy>("kill", [](Entity entity, Commands& c) { c.destroy(entity); });
    for (const char* name : {"a", "b", "c"}) {
        schedule.add(name, [](Entity entity, Commands& commands) {
            commands.update<Hit>(entity, [](Hit& hit) { hit.damage += 10; });
        });
    }
    tick();
    EXPECT_FALSE(world.alive(victim));
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.get<Hit>(survivor).damage, 30);
}

} // namespace
} // namespace varve::test

#include <limits>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

using Clock = ScheduleTest;

TEST_F(Clock, CountsTicksAndScaledSeconds) {
    note("a");
    EXPECT_EQ(schedule.time_scale(), 1);
    tick(0.5F);
    schedule.set_time_scale(4);
    tick(0.5F);
    ASSERT_EQ(times.size(), 2U);
    EXPECT_EQ(times[0].dt, 0.5F);
    EXPECT_EQ(times[0].tick, 0U);
    EXPECT_EQ(times[1].dt, 2);
    EXPECT_EQ(times[1].tick, 1U);
    EXPECT_EQ(times[1].elapsed, 2.5);
    EXPECT_EQ(schedule.ticks(), 2U);
    EXPECT_EQ(schedule.elapsed(), 2.5);
}

TEST_F(Clock, RefusesTimesThatAreNegativeOrNotFinite) {
    const System system = note("a");
    for (const float bad : {-1.0F, infinity, not_a_number}) {
        EXPECT_ERROR(Errc::invalid_system, schedule.set_time_scale(bad));
        EXPECT_ERROR(Errc::invalid_system, schedule.tick(bad));
        EXPECT_ERROR(Errc::invalid_system, schedule.run("a", bad));
        EXPECT_ERROR(Errc::invalid_system, system.every(bad));
        EXPECT_ERROR(Errc::invalid_system, system.fixed(bad));
    }
    EXPECT_ERROR(Errc::invalid_system, system.fixed(0));
    EXPECT_EQ(tick(), "a");
    EXPECT_EQ(schedule.elapsed(), 1);
}

TEST_F(Clock, StandsStillWhilePausedAndOnlyMarkedSystemsRun) {
    note("a");
    note("p").while_paused();
    EXPECT_EQ(tick(), "ap");
    schedule.pause();
    EXPECT_TRUE(schedule.paused());
    EXPECT_EQ(tick(), "p");
    EXPECT_EQ(times.back().dt, 0);
    EXPECT_EQ(schedule.ticks(), 1U);
    EXPECT_EQ(schedule.elapsed(), 1);

    schedule.step(2);
    EXPECT_EQ(log, "ap");
    EXPECT_EQ(schedule.elapsed(), 3);
    EXPECT_EQ(tick(), "p");
    schedule.resume();
    EXPECT_EQ(tick(), "ap");
}

TEST_F(Clock, StandsStillForARunByNameWhichIgnoresTimersConditionsAndBeingDisabled) {
    note("other");
    const auto spawn = [](Commands& commands, Time time) {
        commands.spawn(Health{static_cast<int>(time.dt)});
    };
    schedule.add("spawn", spawn).every(100).run_if([] { return false; }).disable();
    schedule.pause();
    schedule.run("spawn", 3);
    EXPECT_EQ(world.get<Health>(visited(world.query<Health>()).at(0)).hp, 3);
    EXPECT_EQ(log, "");
    EXPECT_EQ(schedule.ticks(), 0U);
    EXPECT_EQ(schedule.elapsed(), 0);
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_system, schedule.run("nobody")), {"nobody"}));
}

using Timers = ScheduleTest;

TEST_F(Timers, FireInTheTickInWhichEachPeriodEndsWithTheTimeSinceTheLastRun) {
    note("a").every(1);
    std::string runs;
    for (int count = 0; count < 8; ++count) {
        runs += tick(0.375F) + '.';
    }
    EXPECT_EQ(runs, "..a...a..a.");
    ASSERT_EQ(times.size(), 3U);
    EXPECT_EQ(times[1].dt, 1.125F);
    EXPECT_EQ(times[2].dt, 0.75F);
}

TEST_F(Timers, FireOnceInALongTickAndDoNotCatchUp) {
    note("a").every(1);
    EXPECT_EQ(tick(10), "a");
    EXPECT_EQ(times.back().dt, 10);
    EXPECT_EQ(tick(0.5F), "");
    EXPECT_EQ(tick(0.5F), "a");
}

TEST_F(Timers, StandStillWhileDisabledOrPaused) {
    const System timed = note("t").every(2);
    const System fixed = note("f").fixed(2);
    EXPECT_EQ(tick(), "");
    EXPECT_FALSE(timed.disable().enabled());
    fixed.disable();
    EXPECT_EQ(tick(10), "");
    EXPECT_TRUE(timed.enable().enabled());
    fixed.enable();
    schedule.pause();
    EXPECT_EQ(tick(10), "");
    schedule.resume();
    EXPECT_EQ(tick(0.5F), "");
    EXPECT_EQ(tick(0.5F), "tf");
}

// Neither 1/60 nor 1/50 is a float, and one rounds up while the other rounds down.
TEST_F(Timers, KeepStepWithTicksThatAreNotExactInBinary) {
    for (const int rate : {60, 50, 100, 144}) {
        World other;
        schedule = Schedule(other);
        note("f").fixed(1.0 / rate);
        note("t").every(1);
        for (int count = 1; count <= 3 * rate; ++count) {
            ASSERT_EQ(tick(1.0F / static_cast<float>(rate)), count % rate == 0 ? "ft" : "f")
                << "tick " << count << " at " << rate << " a second";
        }
    }
}

TEST_F(Timers, OfALongPeriodDoNotFireEarly) {
    note("a").every(20'000);
    for (const float dt : {19'990.0F, 8.0F, 1.0F}) {
        EXPECT_EQ(tick(dt), "");
    }
    EXPECT_EQ(tick(1), "a");
}

using FixedSteps = ScheduleTest;

TEST_F(FixedSteps, OfATenthFitTenTimesInAFrameOfASecond) {
    note("a").fixed(0.1);
    note("b").fixed(0.1F).phase("render");
    EXPECT_EQ(tick(1), "aaaaaaaaaabbbbbbbbbb");
    EXPECT_EQ(times.front().dt, 0.1F);
}

TEST_F(FixedSteps, DropTheTimeBeyondTheCap) {
    schedule = Schedule(world, {.max_steps = 3});
    note("a").fixed(1);
    EXPECT_EQ(tick(1e30F), "aaa");
    EXPECT_EQ(tick(0), "");
    EXPECT_EQ(tick(1), "a");
}

TEST_F(FixedSteps, AreTakenInTurnByNeighboursWithTheSameStep) {
    note("a").fixed(1);
    note("b").fixed(1);
    note("c").fixed(1.5);
    note("-");
    note("d").fixed(1);
    EXPECT_EQ(tick(3), "abababcc-ddd");
}

TEST_F(FixedSteps, AskTheirConditionAndFlushAtEachStep) {
    const auto spawn = [this](Commands& commands) {
        log += std::to_string(world.size());
        commands.spawn();
    };
    schedule.add("spawn", spawn).fixed(1).flush().run_if([this] { return world.size() < 3; });
    EXPECT_EQ(tick(5), "012");
}

TEST_F(FixedSteps, LeaveAnInterpolationFactor) {
    note("a").fixed(1);
    note("b").fixed(2);
    note("r").phase("render");
    EXPECT_EQ(tick(0.25F), "r");
    EXPECT_EQ(times.back().alpha, 0.25F);
    EXPECT_EQ(tick(2.25F), "aabr");
    EXPECT_EQ(times.back().alpha, 0.5F);
    EXPECT_EQ(times[3].alpha, 0.25F);
    EXPECT_EQ(schedule.alpha("a"), 0.5F);
    EXPECT_EQ(schedule.alpha("b"), 0.25F);
    EXPECT_EQ(schedule.alpha("r"), 0.5F);
}

TEST_F(FixedSteps, ComeMoreOftenAtAHigherTimeScaleButKeepTheirLength) {
    note("a").fixed(1);
    schedule.set_time_scale(3);
    EXPECT_EQ(tick(1), "aaa");
    EXPECT_EQ(times.back().dt, 1);
    schedule.set_time_scale(0);
    EXPECT_EQ(tick(1), "");
}

} // namespace
} // namespace varve::test

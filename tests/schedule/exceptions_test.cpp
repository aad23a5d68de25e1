#include <atomic>
#include <chrono>
#include <thread>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

struct Thrown {
    int value = 0;
};

class SystemExceptions : public ThreadedTest {
protected:
    // The value that a tick throws, or -1.
    int thrown() {
        try {
            tick();
        } catch (const Thrown& caught) {
            return caught.value;
        }
        return -1;
    }
};

TEST_F(SystemExceptions, DropTheWaitingCommandsAndTheTickCounts) {
    const Shared shared;
    const auto spawn = [&](Commands& commands) { commands.spawn(shared); };
    schedule.add("applied", spawn).phase("input");
    schedule.add("waiting", spawn);
    const System thrower = schedule.add("throw", [&](Commands& commands) {
        commands.spawn(shared);
        throw Thrown{7};
    });
    note("later").phase("render");
    EXPECT_EQ(thrown(), 7);
    EXPECT_EQ(log, "");
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(shared.token.use_count(), 2);
    EXPECT_EQ(schedule.ticks(), 1U);
    EXPECT_TRUE(is_valid(world));

    thrower.disable();
    EXPECT_EQ(tick(), "later");
    EXPECT_EQ(world.size(), 3U);
}

TEST_F(SystemExceptions, WaitForTheSystemsThatAreStillRunning) {
    Meeting meeting;
    std::atomic<bool> finished = false;
    schedule.add("throw", [&] { throw Thrown{meeting.attend() ? 1 : 0}; });
    schedule.add("slow", [&] {
        meeting.attend();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        finished = true;
    });
    EXPECT_EQ(thrown(), 1);
    EXPECT_TRUE(finished);
}

TEST_F(SystemExceptions, AreThoseOfTheFirstSystemAndRowThatThrow) {
    const Ids ids = spawn_living(world, many);
    const Shared shared;
    const auto fail = [&](const Health& health, Commands& commands, EventWriter<Hit> hits) {
        commands.spawn(shared);
        hits.send({});
        if (health.hp >= 3000) {
            throw Thrown{health.hp};
        }
    };
    schedule.add("rows", fail).parallel();
    schedule.add("other", [] { throw Thrown{0}; });
    for (int count = 0; count < 10; ++count) {
        ASSERT_EQ(thrown(), 3000);
    }
    EXPECT_EQ(shared.token.use_count(), 1);
    EXPECT_TRUE(schedule.events<Hit>().empty());
    EXPECT_EQ(world.destroy_batch(ids), ids.size());
}

TEST_F(SystemExceptions, LeaveTheChangesForTheNextRun) {
    spawn_living(world, many);
    std::atomic<int> calls = 0;
    const auto count = [&](const Health& health, Time time) {
        if (time.tick == 0 && health.hp == many / 2) {
            throw Thrown{1};
        }
        calls += time.tick == 1;
    };
    schedule.add<Changed<Health>>("count", count).parallel();
    EXPECT_EQ(thrown(), 1);
    tick();
    EXPECT_EQ(calls, many);
}

TEST_F(SystemExceptions, ComeFromConditionsObserversAndRunsByNameToo) {
    note("guarded").run_if([]() -> bool { throw Thrown{1}; });
    EXPECT_EQ(thrown(), 1);
    schedule.remove("guarded");

    schedule.add("spawn", [](Commands& commands) { commands.spawn(Health{2}); });
    const Observer watch =
        world.on_add<Health>([](Entity, const Health& health) { throw Thrown{health.hp}; });
    EXPECT_EQ(thrown(), 2);
    EXPECT_THROW(schedule.run("spawn"), Thrown);
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(SystemExceptions, FromARefusedCommandDropItInsteadOfRepeating) {
    const Entity entity = world.spawn();
    schedule.add("knot", [entity](Commands& commands) { commands.attach(entity, entity); })
        .run_if([](Time time) { return time.tick == 0; });
    schedule.add("spawn", [](Commands& commands) { commands.spawn(); });
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::cycle, tick()), {"knot"}));
    EXPECT_EQ(world.size(), 1U);
    tick();
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(SystemExceptions, PointToCommandsWhenAnExclusiveSystemDestroysItsOwnRow) {
    const Entity entity = world.spawn();
    schedule.add("destroy", [](Entity row, World& same) { same.destroy(row); });
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::iterating, tick()), {"Commands"}));
    EXPECT_TRUE(world.alive(entity));
}

} // namespace
} // namespace varve::test

// Adding and removing systems and modules, and what outlives what.
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

using Systems = ScheduleTest;

TEST_F(Systems, AreFoundByANameThatIsNeitherEmptyNorTaken) {
    note("a");
    EXPECT_ERROR(Errc::invalid_name, note(""));
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::duplicate_name, note("a")), {"\"a\""}));
    EXPECT_ERROR(Errc::invalid_system, schedule.system("b"));
    EXPECT_ERROR(Errc::invalid_system, schedule.alpha("b"));
    EXPECT_TRUE(schedule.contains("a"));
    EXPECT_FALSE(schedule.contains("b"));
    EXPECT_EQ(schedule.system("a").name(), "a");
    EXPECT_EQ(tick(), "a");
}

TEST_F(Systems, TakeTheirCapturesAndLocalsWithThemWhenRemoved) {
    const auto count = [this, kept = Counted(1)](Local<int> calls, Local<Counted>) {
        log += std::to_string(++*calls);
    };
    const System first = schedule.add("count", count);
    tick();
    EXPECT_EQ(Counted::live(), 3);
    EXPECT_TRUE(schedule.remove("count"));
    EXPECT_FALSE(schedule.remove("count"));
    EXPECT_EQ(tick(), "");
    EXPECT_EQ(Counted::live(), 1);

    schedule.add("count", count);
    EXPECT_ERROR(Errc::detached, first.disable());
    EXPECT_EQ(tick(), "1");
}

TEST_F(Systems, FollowTheirScheduleWhenItMovesAndThrowOnceItIsGone) {
    const System system = note("a");
    {
        Schedule moved = std::move(schedule);
        moved.tick(1);
        system.disable();
        moved.tick(1);
        EXPECT_EQ(log, "a");
    }
    EXPECT_ERROR(Errc::detached, system.enabled());
}

TEST_F(Systems, AreEnabledAndDisabledDuringATickByAnExclusiveOne) {
    const System toggle = schedule.add("toggle", [this] {
        const System other = schedule.system("a");
        other.enabled() ? other.disable() : other.enable();
    });
    note("a");
    EXPECT_ERROR(Errc::undeclared_access, tick());
    toggle.exclusive();
    EXPECT_EQ(tick(), "");
    EXPECT_EQ(tick(), "a");
}

TEST_F(Systems, CannotReshapeOrReenterTheScheduleThatRunsThem) {
    const System other = note("other");
    const std::function<void()> calls[] = {
        [&] { schedule.tick(1); },
        [&] { schedule.run("other"); },
        [&] { note("new"); },
        [&] { schedule.remove("meddle"); },
        [&] { schedule.add_phase("x"); },
        [&] { other.every(1); },
        [&] { other.phase("render"); },
        [&] { world.set_tracer(nullptr); },
    };
    for (const std::function<void()>& call : calls) {
        SCOPED_TRACE(&call - calls);
        schedule.add("meddle", [&call](World&) { call(); });
        EXPECT_ERROR(Errc::reentered, tick());
        schedule.remove("meddle");
    }
    EXPECT_EQ(tick(), "other");
}

TEST_F(Systems, DoNotRunOnceTheirWorldObjectHasOtherContents) {
    World other;
    std::swap(world, other);
    EXPECT_ERROR(Errc::detached, tick());
}

TEST(ScheduleLifetime, MayEndAfterTheWorlds) {
    std::optional<World> world(std::in_place);
    spawn_living(*world, many);
    const Shared shared;
    Schedule schedule(*world, four_threads);
    schedule.add<Changed<Health>>("breed", [&](Commands& commands) { commands.spawn(shared); })
        .parallel();
    schedule.tick(1);
    world.reset();
    EXPECT_ERROR(Errc::detached, schedule.tick(1));
    EXPECT_EQ(shared.token.use_count(), 1);
}

struct Physics {
    Physics(World& world, Schedule& schedule, int initial = 1) : gravity(initial) {
        world.component<Mass>({.name = "Mass"});
        schedule.add_phase_after("physics", "update");
        schedule.add("fall", [this](Position& place) { place.y -= gravity; }).phase("physics");
    }

    int gravity;
    Counted alive;
};

struct Game {
    Game(World& /*world*/, Schedule& schedule, bool fails) {
        schedule.import_module<Physics>();
        schedule.add_phase("scoring");
        schedule.add("score", [] {}).phase("scoring");
        if (fails) {
            throw std::runtime_error("no assets");
        }
    }
};

using Modules = ScheduleTest;

TEST_F(Modules, AreImportedOnceAndLiveAsLongAsTheSchedule) {
    const Physics& physics = schedule.import_module<Physics>(10);
    schedule.import_module<Game>(false);
    EXPECT_EQ(&schedule.import_module<Physics>(99), &physics);
    const Entity stone = world.spawn(Position{});
    tick();
    EXPECT_EQ(world.get<Position>(stone).y, -10);
    EXPECT_TRUE(world.find_component("Mass"));
    EXPECT_EQ(Counted::live(), 1);
    schedule = Schedule(world);
    EXPECT_EQ(Counted::live(), 0);
}

TEST_F(Modules, ThatThrowLeaveNothingBehindAndCanBeImportedAgain) {
    note("a");
    EXPECT_THROW(schedule.import_module<Game>(true), std::runtime_error);
    EXPECT_FALSE(schedule.contains("score"));
    EXPECT_ERROR(Errc::invalid_system, schedule.system("a").phase("scoring"));
    schedule.import_module<Game>(false);
    const Entity stone = world.spawn(Position{});
    EXPECT_EQ(tick(), "a");
    EXPECT_EQ(world.get<Position>(stone).y, -1);
}

TEST_F(Modules, ThatImportThemselvesAreRefused) {
    struct Loop {
        Loop(World& /*world*/, Schedule& schedule) { schedule.import_module<Loop>(); }
    };
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::cycle, schedule.import_module<Loop>()), {"Loop"}));
}

} // namespace
} // namespace varve::test

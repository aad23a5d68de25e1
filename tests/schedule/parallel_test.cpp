#include <atomic>
#include <cstddef>
#include <functional>
#include <span>
#include <thread>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

STORAGE_SUITE(ParallelRows);

TEST_P(ParallelRows, AreEachVisitedOnceAndMarkedChanged) {
    const Ids ids = spawn_movers(world, many);
    world.set_batch(every_nth(ids, 5), Enemy{});
    world.set_batch(every_nth(ids, 7), Frozen{});
    world.disable<Position>(ids[1]);
    const auto changed = world.query<Changed<Position>>();
    visited(changed);
    const Snapshot before = snapshot(world);
    Schedule schedule(world, four_threads);
    schedule.add<Without<Frozen>>("move", [](Position& position) { ++position.y; }).parallel();
    schedule.tick(1);

    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(world.get<Position>(ids[i]).y, i % 7 != 0 && i != 1 ? 1 : 0) << i;
    }
    EXPECT_EQ(matches(changed), matches(world.query<const Position, Without<Frozen>>()));
    restore(world, before);
    EXPECT_EQ(state_hash(world), state_hash(before));
}

TEST_P(ParallelRows, AreOnlyTheChangedOnesAndTheirOwnWritesAside) {
    const Ids ids = spawn_living(world, many);
    std::atomic<std::size_t> calls = 0;
    Schedule schedule(world, four_threads);
    schedule.add<Changed<Health>>("count", [&](Health&) { ++calls; }).parallel();
    schedule.tick(1);
    EXPECT_EQ(calls.exchange(0), ids.size());
    world.set_batch(every_nth(ids, 3), Health{1});
    schedule.tick(1);
    schedule.tick(1);
    EXPECT_EQ(calls, every_nth(ids, 3).size());
}

TEST_P(ParallelRows, SeeTheirParentsResultWithParentsFirst) {
    const Ids ids = shuffled(spawn_living(world, many));
    for (std::size_t i = 1; i < ids.size(); ++i) {
        world.hierarchy().attach(ids[i], ids[(i - 1) / 6]);
    }
    Schedule schedule(world, four_threads);
    const auto deepen = [](Health& depth, FromParent<const Health> above) {
        depth.hp = above != nullptr ? above->hp + 1 : 0;
    };
    schedule.add("depth", deepen).parents_first().parallel();
    for (std::size_t round = 1; round <= 2; ++round) {
        schedule.tick(1);
        for (const Entity entity : ids) {
            ASSERT_EQ(world.get<Health>(entity).hp, world.hierarchy().depth(entity));
        }
        world.hierarchy().attach(ids[round], ids[6]);
    }
}

TEST_P(ParallelRows, SpawnRealIdsInRowOrderEvenInABurst) {
    const Ids ids = spawn_living(world, many);
    Schedule schedule(world, four_threads);
    const auto breed = [](Entity parent, const Health& health, Commands& commands, Time time) {
        if (time.tick == 1 || health.hp == 0) {
            commands.attach(commands.spawn(Position{health.hp, static_cast<int>(time.tick)}),
                            parent);
        }
    };
    schedule.add("breed", breed).parallel();
    schedule.tick(1);
    schedule.tick(1);

    const Ids children = visited(world.query<const Position>());
    ASSERT_EQ(children.size(), ids.size() + 1);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(world.hierarchy().parent(children[i + 1]), ids[i]);
        ASSERT_EQ(world.get<Position>(children[i + 1]).x, i);
    }
}

using Parallel = ThreadedTest;

TEST_F(Parallel, SplitsOneSystemsRowsAmongThreads) {
    spawn_living(world, many);
    Meeting meeting;
    const auto meet = [&](const Health& health) {
        if (health.hp == 0 || health.hp == many - 1) {
            EXPECT_TRUE(meeting.attend());
        }
    };
    schedule.add("meet", meet).parallel();
    tick();
}

TEST_F(Parallel, CommandsApplyInRowOrder) {
    const Ids ids = spawn_living(world, many);
    const Entity parent = world.spawn();
    const auto join = [parent](Entity entity, const Health& health, Commands& commands) {
        commands.attach(entity, parent);
        commands.set(parent, Hit{health.hp});
    };
    schedule.add("join", join).parallel();
    tick();
    Ids children;
    for (const Entity child : world.hierarchy().children(parent)) {
        append(children, child);
    }
    EXPECT_EQ(children, ids);
    EXPECT_EQ(world.get<Hit>(parent).damage, many - 1);
}

// As in the one buffer of a system that is not parallel, destruction comes last.
TEST_F(Parallel, CommandsOfAllRowsFoldAsInOneBuffer) {
    const Ids ids = spawn_living(world, many);
    const Entity doomed = world.spawn();
    const auto act = [doomed](Entity entity, const Health& health, Commands& commands) {
        if (health.hp == 0) {
            commands.destroy(doomed);
        } else if (health.hp == many - 1) {
            commands.attach(entity, doomed);
        }
    };
    schedule.add("act", act).parallel();
    tick();
    EXPECT_FALSE(world.alive(ids.back()));
}

TEST_F(Parallel, RowsReadOtherTypesByIdAndSharedResources) {
    const Ids movers = spawn_movers(world, many);
    const Ids living = spawn_living(world, many);
    world.set_resource(Mass{1});
    const auto follow = [&](Health& health, Query<const Position>& places, Res<const Mass> mass) {
        health.hp = places.get<Position>(movers[movers.size() - 1]).x + mass->kg;
    };
    schedule.add("follow", follow).parallel();
    tick();
    EXPECT_EQ(world.get<Health>(living.front()).hp, many);
    EXPECT_EQ(world.get<Health>(living.back()).hp, many);
}

TEST_F(Parallel, IsRefusedWhereRowsCouldRace) {
    const auto refused = [&](const System& system) {
        const std::string message = EXPECT_ERROR(Errc::invalid_system, system.parallel());
        return mentions(message, {system.name()});
    };
    EXPECT_TRUE(refused(note("rowless")));
    EXPECT_TRUE(
        refused(schedule.add("mutable", [n = 0](Health& health) mutable { health.hp = ++n; })));
    EXPECT_TRUE(refused(schedule.add("world", [](Entity, World&) {})));
    EXPECT_TRUE(refused(schedule.add("resource", [](Entity, Res<Score>) {})));
    EXPECT_TRUE(refused(schedule.add("local", [](Entity, Local<int>) {})));
    EXPECT_TRUE(refused(schedule.add("writer", [](Entity, Query<Health>&) {})));
    EXPECT_TRUE(refused(schedule.add("tracker", [](Entity, Query<Changed<Health>>&) {})));
    EXPECT_TRUE(refused(schedule.add("peer", [](Health&, Query<const Health>&) {})));
}

TEST_F(Parallel, ReadsWhatItWritesFromParentsOnlyWithParentsFirst) {
    const System system = schedule.add("inherit", [](Health&, FromParent<const Health>) {});
    system.parallel();
    EXPECT_TRUE(mentions(EXPECT_ERROR(Errc::invalid_system, tick()), {"inherit", "parents_first"}));
    system.parents_first();
    tick();
}

TEST_F(Parallel, RefusesADeclarationThatCouldRaceInEitherOrder) {
    const auto heal = [](Health& health) { ++health.hp; };
    EXPECT_ERROR(Errc::invalid_system, schedule.add("a", heal).reads<Health>().parallel());
    const System system = schedule.add("b", heal).parallel();
    EXPECT_ERROR(Errc::invalid_system, system.reads<Health>());
    EXPECT_ERROR(Errc::invalid_system, system.writes<Mass>());
    EXPECT_ERROR(Errc::invalid_system, system.writes_resource<Score>());
    EXPECT_ERROR(Errc::invalid_system, system.exclusive());
    const Entity entity = world.spawn(Health{0});
    tick();
    EXPECT_EQ(world.get<Health>(entity).hp, 2);
}

TEST_F(Parallel, IsRefusedWhereOneRowCouldCopyAPrefabThatAnotherWrites) {
    const System system = schedule.add<Prefab>("breed", [](Health&, Commands&) {});
    EXPECT_ERROR(Errc::invalid_system, system.parallel());
}

TEST_F(Parallel, TasksLookTheSameFromInsideOnAnyThreads) {
    const auto hash_with = [](const ScheduleOptions& options) {
        World own;
        spawn_living(own, many);
        Schedule threaded(own, options);
        const auto per_run = [](std::span<const Entity> run, std::span<void* const>,
                                EventWriter<Hit> hits) {
            hits.send({static_cast<int>(run.size())});
        };
        const auto per_buffer = [](Entity, Commands& commands) {
            if (commands.empty()) {
                commands.spawn();
            }
        };
        threaded.add("runs", own.query({{own.component<Health>()}}), per_run).parallel();
        threaded.add("buffers", per_buffer).parallel();
        threaded.tick(1);
        return state_hash(own);
    };
    EXPECT_EQ(hash_with({}), hash_with(four_threads));
}

using SideBySide = ThreadedTest;

TEST_F(SideBySide, GoSystemsThatShareOnlyWhatTheyRead) {
    world.spawn(Position{}, Health{}, Mass{});
    world.set_resource(Score{});
    Meeting meeting;
    schedule.add("a",
                 [&](Position&, const Mass&, Res<const Score>) { EXPECT_TRUE(meeting.attend()); });
    schedule.add("b",
                 [&](Health&, const Mass&, Res<const Score>) { EXPECT_TRUE(meeting.attend()); });
    tick();
}

TEST_F(SideBySide, OneSystemMayCountTheQueryThatAnotherRunsOver) {
    const auto rows = world.query<const Health>();
    Meeting meeting;
    std::size_t count = 0;
    schedule.add("count", [&] { count = meeting.attend() ? rows.count() : 0; });
    schedule.add("visit", rows, [](const Health&) {}).run_if([&] { return meeting.attend(); });
    world.spawn(Health{});
    tick();
    EXPECT_EQ(count, 1U);
}

// They share `log` unguarded, so an overlap is also a race for ThreadSanitizer to find.
TEST_F(SideBySide, NeverGoSystemsThatConflictOrAreOrdered) {
    const auto slow_note = [&](const char* name) {
        return schedule.add(name, [this, name] {
            std::this_thread::yield();
            log += name;
        });
    };
    slow_note("a").reads<Health>();
    slow_note("b").writes<Health>();
    slow_note("c").reads<Health>().writes_resource<Score>();
    slow_note("d").reads_resource<Score>();
    slow_note("e").after("d");
    slow_note("f").exclusive();
    slow_note("g");
    slow_note("h").phase("render");
    for (int count = 0; count < 100; ++count) {
        ASSERT_EQ(tick(), "abcdefgh");
    }
}

using Executors = ScheduleTest;

TEST_F(Executors, SupplyTheThreadsInPlaceOfThePool) {
    SerialExecutor executor(3);
    schedule = Schedule(world, {.executor = &executor, .always_use_threads = true});
    spawn_living(world, many);
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<int> here = 0;
    schedule.add("count", [&](Entity) { here += std::this_thread::get_id() == caller; }).parallel();
    tick();
    EXPECT_EQ(schedule.threads(), 3U);
    EXPECT_GT(executor.runs(), 0);
    EXPECT_EQ(here, many);
}

TEST_F(Executors, MayMakeOnlyOneCallAndOnAnotherThread) {
    struct Elsewhere final : Executor {
        [[nodiscard]] unsigned threads() const noexcept override { return 4; }
        void run(unsigned /*count*/, Work work, void* context) noexcept override {
            std::thread(work, context).join();
        }
    } executor;
    schedule = Schedule(world, {.executor = &executor, .always_use_threads = true});
    spawn_living(world, many);
    schedule.add("breed", [](Entity, Commands& commands) { commands.spawn(); }).parallel();
    note("a");
    EXPECT_EQ(tick(), "a");
    EXPECT_EQ(world.size(), 2U * many);
}

// As a job system does that runs other jobs while one of them waits.
TEST_F(Executors, MayBeginOneCallInsideAnother) {
    struct Helpful final : Executor {
        [[nodiscard]] unsigned threads() const noexcept override { return 2; }
        void run(unsigned /*count*/, Work work, void* context) noexcept override {
            second_call = [=] { work(context); };
            work(context);
        }

        std::function<void()> second_call;
    } executor;
    schedule = Schedule(world, {.executor = &executor, .always_use_threads = true});
    schedule.add("wait", [&] { executor.second_call(); });
    note("a");
    EXPECT_EQ(tick(), "a");
}

TEST_F(Executors, OfTheBuiltInKindCountTheCaller) {
    EXPECT_EQ(schedule.threads(), 1U);
    EXPECT_EQ(Schedule(world, {.threads = 3}).threads(), 3U);
    EXPECT_GE(Schedule(world, {.threads = 0}).threads(), 1U);
    EXPECT_ERROR(Errc::limit_reached, Schedule(world, {.threads = limits::threads + 1}));
}

} // namespace
} // namespace varve::test

#include <cstddef>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <varve/schedule.hpp>

#include "support/components.hpp"
#include "support/errors.hpp"

namespace varve::test {
namespace {

using testing::HasSubstr;

// Writes each thread's spans as "zone:name(inner spans)".
class Outline final : public Tracer {
public:
    ~Outline() override {
        for (const auto& [id, thread] : threads_) {
            EXPECT_EQ(thread.depth, 0) << thread.text;
        }
    }

    void push(Zone zone, std::string_view name) noexcept override {
        const std::lock_guard lock(mutex_);
        Thread& thread = threads_[std::this_thread::get_id()];
        thread.text.append(to_string(zone)).append(":").append(name).append("(");
        ++thread.depth;
    }

    void pop() noexcept override {
        const std::lock_guard lock(mutex_);
        Thread& thread = threads_[std::this_thread::get_id()];
        thread.text += ')';
        EXPECT_GT(thread.depth--, 0) << thread.text;
    }

    // All that has been written since the last call.
    std::string take() {
        std::string all;
        for (auto& [id, thread] : threads_) {
            all += std::exchange(thread.text, {});
        }
        return all;
    }

private:
    struct Thread {
        std::string text;
        int depth = 0;
    };

    std::mutex mutex_;
    std::map<std::thread::id, Thread> threads_;
};

class Hooks : public testing::Test {
public:
    Hooks() {
        world.component<Health>({.name = "Health"});
        world.set_tracer(&outline);
    }

    void spawn_rows() {
        for (int x = 0; x < 10'000; ++x) {
            world.spawn(Position{x, 0});
        }
    }

    Outline outline;
    World world;
};

void spawn_one(Commands& commands) {
    commands.spawn(Health{1});
}

void give_up() {
    throw std::logic_error("given up");
}

std::size_t occurrences(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

TEST_F(Hooks, ATickHoldsItsPhasesSystemsPlaybackAndObservers) {
    const Observer watch = world.on_add<Health>([](Entity, const Health&) {});
    Schedule schedule(world);
    schedule.add("draw", [] {}).phase("render");
    schedule.add("spawn", spawn_one);
    schedule.tick(1);
    EXPECT_EQ(outline.take(), "tick:tick("
                              "phase:update(system:spawn()commands:spawn(observer:Health()))"
                              "phase:render(system:draw()))");
}

TEST_F(Hooks, WhatDoesNotRunHasNoSpan) {
    Schedule schedule(world);
    schedule.add("off", [] {}).disable();
    schedule.add("later", [] {}).every(10);
    schedule.add("refused", [] {}).run_if([] { return false; });
    schedule.add("quiet", [](Commands&) {});
    schedule.tick(1);
    EXPECT_EQ(outline.take(), "tick:tick(phase:update(system:quiet()))");
}

TEST_F(Hooks, ASystemThatIsRunByNameIsInNoTick) {
    Schedule schedule(world);
    schedule.add("spawn", spawn_one);
    schedule.run("spawn");
    EXPECT_EQ(outline.take(), "system:spawn()commands:spawn()");
}

TEST_F(Hooks, ObserversAndPlaybackAreHeardWithoutASchedule) {
    const Observer watch = world.on_set<Health>(
        [](Entity entity, const Health&, Commands& commands) { commands.add<Frozen>(entity); });
    const Observer listen = world.on_event<Velocity>([](Entity, const Velocity&) {});

    const Entity entity = world.spawn(Health{1});
    EXPECT_EQ(outline.take(), "observer:Health()commands:commands()");
    world.emit(entity, Velocity{});
    EXPECT_EQ(outline.take(), "observer:varve::test::Velocity()");

    world.set_tracer(nullptr);
    world.set(entity, Health{2});
    EXPECT_EQ(outline.take(), "");
}

TEST_F(Hooks, AParallelSystemHasOneSpanAndOneForEachTask) {
    spawn_rows();
    Schedule schedule(world, {.threads = 3, .always_use_threads = true});
    schedule.add("move", [](Position& position) { ++position.y; }).parallel();
    schedule.tick(1);

    const std::string text = outline.take();
    EXPECT_EQ(occurrences(text, "system:move("), 1U);
    EXPECT_GT(occurrences(text, "task:move()"), 1U);
}

TEST_F(Hooks, SpansEndWhenASystemThrows) {
    Schedule schedule(world);
    schedule.add("fail", give_up);
    EXPECT_THROW(schedule.tick(1), std::logic_error);
    EXPECT_EQ(outline.take(), "tick:tick(phase:update(system:fail()))");
}

TEST_F(Hooks, SpansEndOnEveryThreadWhenTasksThrow) {
    spawn_rows();
    Schedule schedule(world, {.threads = 3, .always_use_threads = true});
    schedule.add("fail", [](Position&) { give_up(); }).parallel();
    EXPECT_THROW(schedule.tick(1), std::logic_error);

    const std::string text = outline.take();
    EXPECT_THAT(text, HasSubstr("task:fail()"));
    EXPECT_EQ(occurrences(text, "("), occurrences(text, ")"));
}

TEST_F(Hooks, SpansEndWhenAnObserverOrACommandThrows) {
    const Observer watch = world.on_add<Health>([](Entity, const Health&) { give_up(); });
    Commands commands(world);
    const Entity entity = commands.spawn(Health{1});
    EXPECT_THROW(commands.apply(), std::logic_error);
    EXPECT_EQ(outline.take(), "commands:commands(observer:Health())");

    commands.update<Health>(entity, [](Health&) { give_up(); });
    EXPECT_THROW(commands.apply(), std::logic_error);
    EXPECT_EQ(outline.take(), "commands:commands()");
}

TEST_F(Hooks, TheTracerCannotBeReplacedInsideASpan) {
    Schedule schedule(world);
    schedule.add("swap", [](World& own) { own.set_tracer(nullptr); });
    EXPECT_ERROR(Errc::reentered, schedule.tick(1));

    const Observer watch =
        world.on_add<Health>([&](Entity, const Health&) { world.set_tracer(nullptr); });
    EXPECT_ERROR(Errc::reentered, world.spawn(Health{1}));
    EXPECT_THAT(outline.take(), HasSubstr("observer:Health()"));
}

} // namespace
} // namespace varve::test

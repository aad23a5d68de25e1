// Timings, the graph and traces.
#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

using Timings = ScheduleTest;

TEST_F(Timings, ListTheSystemsInOrderWithTheirRuns) {
    schedule = Schedule(world, {.time_every_tick = true});
    note("draw").phase("render").every(2);
    note("move");
    note("idle").disable();
    for (int count = 0; count < 6; ++count) {
        tick();
    }
    std::string rows;
    for (const SystemTiming& timing : schedule.timings()) {
        rows += timing.phase + ' ' + timing.name + ' ' + std::to_string(timing.runs) + ", ";
        EXPECT_EQ(timing.timed_runs, timing.runs);
        EXPECT_LE(timing.last, timing.longest);
        EXPECT_LE(timing.mean, timing.longest);
        EXPECT_EQ(timing.thread, 0U);
    }
    EXPECT_EQ(rows, "update move 6, update idle 0, render draw 3, ");
}

TEST_F(Timings, SpansAreThoseOfTheLatestTick) {
    schedule = Schedule(world, {.time_every_tick = true});
    System first = note("first");
    note("second");
    EXPECT_TRUE(schedule.spans().empty());
    tick();
    std::vector<SystemSpan> spans = schedule.spans();
    ASSERT_EQ(spans.size(), 2U);
    EXPECT_TRUE(std::ranges::is_sorted(
        std::vector{0.0, spans[0].begin, spans[0].end, spans[1].begin, spans[1].end}));

    first.disable();
    tick();
    schedule.run("first");
    spans = schedule.spans();
    ASSERT_EQ(spans.size(), 1U);
    EXPECT_EQ(spans[0].system, 1U);
}

TEST_F(Timings, SpansShowAThreadThatHelps) {
    struct Work {
        int amount = 0;
    };
    std::vector<Entity> ids(40'000);
    world.spawn_batch(ids, Work{});
    schedule = Schedule(world, {.threads = 2, .time_every_tick = true, .always_use_threads = true});
    std::atomic<std::thread::id> first;
    std::atomic<bool> has_both = false;
    const auto meet = [&](const Work&) {
        std::thread::id seen;
        if (!first.compare_exchange_strong(seen, std::this_thread::get_id()) &&
            seen != std::this_thread::get_id()) {
            has_both = true;
            has_both.notify_all();
        }
        has_both.wait(false);
    };
    schedule.add("meet", meet).parallel();
    tick();

    const std::vector<SystemSpan> spans = schedule.spans();
    ASSERT_EQ(spans.size(), 2U);
    const SystemSpan& owner = spans.at(schedule.timings()[0].thread);
    const SystemSpan& helper = spans.at(1 - owner.thread);
    EXPECT_EQ(helper.thread, 1 - owner.thread);
    EXPECT_TRUE(
        std::ranges::is_sorted(std::vector{owner.begin, helper.begin, helper.end, owner.end}));
}

// How many more are timed follows the clock.
TEST_F(Timings, CoverAtLeastOneTickIn256ByDefault) {
    note("a");
    for (int count = 0; count < 1024; ++count) {
        tick();
    }
    const SystemTiming timing = schedule.timings().at(0);
    EXPECT_EQ(timing.runs, 1024U);
    EXPECT_GE(timing.timed_runs, 4U);
    EXPECT_LE(timing.timed_runs, timing.runs);
}

using Graph = ScheduleTest;

std::string node(const std::string& graph, const std::string& system) {
    const std::size_t end = graph.find(" [label=\"" + system);
    const std::size_t start = graph.rfind(' ', end - 1) + 1;
    return graph.substr(start, end - start);
}

// Empty if there is no such edge.
std::string edge(const std::string& graph, const std::string& from, const std::string& to) {
    const std::size_t start = graph.find(node(graph, from) + " -> " + node(graph, to));
    return start == std::string::npos ? "" : graph.substr(start, graph.find('\n', start) - start);
}

TEST_F(Graph, GivesTheReasonForEachEdge) {
    note("steer").writes<Velocity>();
    note("move").reads<Velocity>().writes_resource<Score>();
    note("show").reads_resource<Score>();
    note("beep").after("show");
    note("save").exclusive();
    note("draw").phase("render");
    const std::string graph = schedule.graph();
    EXPECT_TRUE(graph.starts_with("digraph"));
    EXPECT_TRUE(mentions(graph, {"update", "render", "draw"}));
    EXPECT_TRUE(mentions(edge(graph, "steer", "move"), {"Velocity"})) << graph;
    EXPECT_TRUE(mentions(edge(graph, "move", "show"), {"Score"}));
    EXPECT_TRUE(mentions(edge(graph, "show", "beep"), {"after"}));
    EXPECT_TRUE(mentions(edge(graph, "beep", "save"), {"exclusive"}));
    EXPECT_EQ(edge(graph, "steer", "show"), "");
}

TEST_F(Graph, EscapesNames) {
    note(R"(say "hi\")");
    EXPECT_TRUE(mentions(schedule.graph(), {R"("say \"hi\\\"")"}));
}

// Keeps each thread's spans as text, such as "tick(phase update())".
class Transcript final : public Tracer {
public:
    void push(Zone zone, std::string_view name) noexcept override {
        write(std::string(to_string(zone)) + ' ' + std::string(name) + '(');
    }

    void pop() noexcept override { write(")"); }

    std::map<std::thread::id, std::string> threads;

private:
    void write(const std::string& text) {
        const std::scoped_lock lock(mutex_);
        threads[std::this_thread::get_id()] += text;
    }

    std::mutex mutex_;
};

class Tracing : public ScheduleTest {
protected:
    Tracing() { world.set_tracer(&transcript); }
    ~Tracing() override { world.set_tracer(nullptr); }

    Transcript transcript;
};

TEST_F(Tracing, NestsSystemsPlaybackAndObserversInTheirPhaseAndTick) {
    world.component<Health>({.name = "Health"});
    const Observer watch = world.on_add<Health>([](Entity, const Health&) {});
    schedule.add("spawn", [](Commands& commands) { commands.spawn(Health{}); });
    note("idle").disable();
    tick();
    world.set_tracer(nullptr);
    tick();
    EXPECT_EQ(transcript.threads[std::this_thread::get_id()],
              "tick tick(phase update(system spawn()commands spawn(observer Health())))");
}

TEST_F(Tracing, ClosesEverySpanOnEveryThreadEvenAfterAnException) {
    schedule = Schedule(world, four_threads);
    spawn_living(world, many);
    const auto fail = [](const Health& health, Time time) {
        if (time.tick == 1 && health.hp == many - 1) {
            throw Counted::Failure();
        }
    };
    schedule.add("rows", fail).parallel();
    tick();
    EXPECT_THROW(tick(), Counted::Failure);

    std::string all;
    for (const auto& [thread, text] : transcript.threads) {
        EXPECT_EQ(std::ranges::count(text, '('), std::ranges::count(text, ')')) << text;
        all += text;
    }
    EXPECT_TRUE(mentions(all, {"task rows()"}));
}

} // namespace
} // namespace varve::test

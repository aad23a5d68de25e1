// Varve's schedule. The variants of a row do the same work, so their checksums must agree.
//   varve         a schedule with the row's number of threads
//   varve-single  the same schedule with one thread
//   varve-each    Query::each, with no schedule
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <varve/history.hpp>
#include <varve/schedule.hpp>

#include "harness/allocations.hpp"
#include "harness/checksum.hpp"
#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/hierarchy.hpp"

namespace {

using namespace bench;
using varve::Commands;
using varve::Entity;
using varve::Schedule;
using varve::World;

struct Seed {
    std::uint64_t state;
};

struct Spark {
    std::uint64_t state;
};

template <int N>
struct Counter {
    std::uint32_t value;
};

// Nanoseconds for one call. The clock is the wall's, since other threads do part of the work.
template <class F>
double best_wall_ns(int samples, int calls, F f) {
    double best = never;
    for (int sample = 0; sample < samples; ++sample) {
        const double start = wall_ns();
        for (int call = 0; call < calls; ++call) {
            f();
        }
        best = std::min(best, wall_ns() - start);
    }
    return best / calls;
}

double tick_ns(Schedule& schedule, int samples, int ticks) {
    return best_wall_ns(samples, ticks, [&] { schedule.tick(dt); });
}

void spawn_seeds(World& world, std::uint32_t count) {
    for (std::uint32_t i = 0; i < count; ++i) {
        world.spawn(Seed{i + 1});
    }
}

// Each round needs the one before, so the time goes on arithmetic and not on memory.
void grind(Seed& seed) {
    for (int round = 0; round < 32; ++round) {
        seed.state = scramble(seed.state);
    }
}

void grind_and_spark(Seed& seed, Commands& commands) {
    grind(seed);
    if (seed.state % 100 == 0) {
        commands.spawn(Spark{seed.state});
    }
}

void fade(Entity spark, const Spark&, Commands& commands) {
    commands.destroy(spark);
}

enum class Sparks { no, yes };

template <unsigned Threads, Sparks S>
Result compute() {
    constexpr std::uint32_t count = 200'000;
    World world;
    spawn_seeds(world, count);
    Schedule schedule(world, {.threads = Threads});
    if constexpr (S == Sparks::yes) {
        schedule.add("grind", grind_and_spark).parallel();
        schedule.add("fade", fade).parallel();
    } else {
        schedule.add("grind", grind).parallel();
    }
    const double ns = tick_ns(schedule, 15, 2);
    return {ns / count, varve::state_hash(world)};
}

template <class F>
Result idle(F body) {
    constexpr int systems = 100;
    World world;
    spawn_seeds(world, 1'000);
    Schedule schedule(world);
    for (int i = 0; i < systems; ++i) {
        schedule.add("idle" + std::to_string(i), body);
    }
    return {tick_ns(schedule, 20, 1'000) / systems, 0};
}

template <int N>
void add_tiny_pair(World& world, Schedule& schedule) {
    for (std::uint32_t i = 0; i < 40; ++i) {
        world.spawn(Counter<N>{i});
    }
    const auto count = [](Counter<N>& counter) { counter.value = counter.value * 3 + 1; };
    schedule.add("whole" + std::to_string(N), count);
    schedule.add("split" + std::to_string(N), count).parallel();
}

template <unsigned Threads>
Result tiny() {
    World world;
    Schedule schedule(world, {.threads = Threads});
    [&]<int... N>(std::integer_sequence<int, N...>) {
        (add_tiny_pair<N>(world, schedule), ...);
    }(std::make_integer_sequence<int, 10>{});
    const double ns = tick_ns(schedule, 20, 1'000);
    return {ns, varve::state_hash(world)};
}

enum class Caller { schedule, each };

template <std::uint32_t Count, Caller C>
Result rows() {
    constexpr int samples = 40, passes = Count < million ? 50 : 1;
    World world;
    for (std::uint32_t i = 0; i < Count; ++i) {
        world.spawn(position_of(i), velocity_of(i), health_of(i));
    }

    const auto move = [](Position& p, const Velocity& v) { advance(p, v); };
    double ns = 0;
    if constexpr (C == Caller::schedule) {
        Schedule schedule(world);
        schedule.add("move", move);
        ns = tick_ns(schedule, samples, passes);
    } else {
        const auto movers = world.query<Position, const Velocity>();
        ns = best_wall_ns(samples, passes, [&] { movers.each(move); });
    }

    std::uint64_t sum = 0;
    world.each([&](const Position& p) { sum += hash_fields(p.x, p.y, p.z); });
    return {ns / Count, sum};
}

template <unsigned Threads>
Result propagate() {
    World world;
    std::vector<Entity> nodes(tree_size);
    for (std::uint32_t i = 0; i < forest_size; ++i) {
        const std::uint32_t k = i % tree_size;
        nodes[k] = world.spawn(local_of(i), Global{});
        if (k > 0) {
            world.hierarchy().attach(nodes[k], nodes[(k - 1) / fan_out]);
        }
    }

    const auto place = [](const Local& local, Global& global,
                          varve::FromParent<const Global> parent) {
        global = compose(parent != nullptr ? *parent : Global{}, local);
    };
    Schedule schedule(world, {.threads = Threads});
    schedule.add("place", place).parents_first().parallel();

    // Taken after exactly one tick, so it is wrong unless parents came first.
    schedule.tick(dt);
    const std::uint64_t hash = varve::state_hash(world);
    return {tick_ns(schedule, 40, 5) / forest_size, hash};
}

Result steady_allocations() {
    constexpr int warm_up = 200, ticks = 1'000;
    World world;
    spawn_seeds(world, 20'000);
    Schedule schedule(world, {.threads = 2, .always_use_threads = true});

    // The same rows spawn in every tick, so no buffer has cause to grow.
    const auto emit = [](const Seed& seed, Commands& commands, varve::EventWriter<Seed> events) {
        if (seed.state % 100 == 0) {
            commands.spawn(Spark{seed.state});
            events.send(seed);
        }
    };
    const auto raise = [](Spark& highest, const Spark& part) {
        highest.state = std::max(highest.state, part.state);
    };
    const auto measure = [=](const Seed& seed, varve::Reduce<Spark, decltype(raise)> highest) {
        raise(*highest, {seed.state});
    };
    std::uint64_t heard = 0;
    schedule.add("emit", emit).parallel();
    schedule.add("fade", fade).parallel();
    schedule.add("measure", measure).parallel();
    schedule.add("listen", [&](varve::EventReader<Seed> events) { heard += events.size(); });

    tick_ns(schedule, 1, warm_up);
    const std::uint64_t before = allocations();
    const std::size_t reserved = world.memory().reserved;
    tick_ns(schedule, 1, ticks);
    const std::uint64_t made = allocations() - before;
    expect(world.memory().reserved == reserved, "the world to keep its size");
    expect(heard == 200 * (warm_up + ticks), "every event to arrive");
    return {double(made), 0};
}

} // namespace

int main(int argc, char** argv) {
    Suite suite(argc, argv);
    const auto against_single = [&](const char* row, auto on_two, auto on_one) {
        suite.run("varve", row, "ns", on_two);
        suite.run("varve-single", row, "ns", on_one);
    };
    against_single("system_compute", compute<2, Sparks::no>, compute<1, Sparks::no>);
    against_single("system_spawning", compute<2, Sparks::yes>, compute<1, Sparks::yes>);
    against_single("system_tiny", tiny<2>, tiny<1>);
    against_single("system_propagate", propagate<2>, propagate<1>);

    suite.run("varve", "system_unmatched", "ns",
              [] { return idle([](Spark& spark) { ++spark.state; }); });
    suite.run("varve", "system_empty", "ns", [] { return idle([] {}); });

    suite.run("varve", "system_rows_10k", "ns", rows<10'000, Caller::schedule>);
    suite.run("varve-each", "system_rows_10k", "ns", rows<10'000, Caller::each>);
    suite.run("varve", "system_rows_1m", "ns", rows<million, Caller::schedule>);
    suite.run("varve-each", "system_rows_1m", "ns", rows<million, Caller::each>);

    suite.run("varve", "system_allocations", "calls", steady_allocations);
    return suite.exit_code();
}

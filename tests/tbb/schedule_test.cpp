#include <atomic>
#include <cstdint>

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <varve/history.hpp>
#include <varve/schedule.hpp>
#include <varve/tbb.hpp>

#include "support/components.hpp"

namespace varve::test {
namespace {

class TbbSchedule : public testing::Test {
    tbb::global_control threads_{tbb::global_control::max_allowed_parallelism, 4};
};

// Spawns from a parallel system, beside one that has a TBB loop of its own.
std::uint64_t play(Executor* executor) {
    World world;
    for (int x = 0; x < 5'000; ++x) {
        world.spawn(Position{x, 0});
    }
    Schedule schedule(world, {.executor = executor, .always_use_threads = true});
    schedule.add("count", [](Commands& commands) {
        std::atomic<int> sum = 0;
        tbb::parallel_for(0, 1'000, [&](int number) { sum += number; });
        commands.spawn(Velocity{sum});
    });
    const auto breed = [](Position& position, Commands& commands) {
        if (++position.x % 50 == 0) {
            commands.spawn(Health{position.x});
        }
    };
    schedule.add("breed", breed).parallel();
    for (int tick = 0; tick < 10; ++tick) {
        schedule.tick(1);
    }
    EXPECT_EQ(world.count<Health>(), 1'000U);
    return state_hash(world);
}

TEST_F(TbbSchedule, GivesTheResultOfOneThread) {
    const std::uint64_t expected = play(nullptr);
    for (const unsigned threads : {1U, 2U, 4U}) {
        TbbExecutor executor(threads);
        EXPECT_EQ(play(&executor), expected) << threads << " threads";
    }
}

TEST_F(TbbSchedule, ManyWorldsTickAtOnceAsJobsOfOneArena) {
    const std::uint64_t expected = play(nullptr);
    tbb::task_arena arena(4);
    TbbExecutor executor(arena);
    arena.execute(
        [&] { tbb::parallel_for(0, 6, [&](int) { EXPECT_EQ(play(&executor), expected); }); });
}

} // namespace
} // namespace varve::test

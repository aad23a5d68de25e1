#include <atomic>
#include <cfenv>
#include <chrono>
#include <thread>

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>

#include <varve/limits.hpp>
#include <varve/tbb.hpp>

namespace varve::test {
namespace {

// Lets TBB start more threads than the machine has processors.
class Tbb : public testing::Test {
    tbb::global_control threads_{tbb::global_control::max_allowed_parallelism, 4};
};

template <class F>
void run(Executor& executor, unsigned count, F work) {
    executor.run(count, [](void* context) noexcept { (*static_cast<F*>(context))(); }, &work);
}

// False if the others never come, which fails a test in place of hanging it.
bool meet(std::atomic<unsigned>& arrived, unsigned count) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    ++arrived;
    while (arrived < count && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
    }
    return arrived >= count;
}

TEST_F(Tbb, HasTheThreadsOfItsArena) {
    tbb::task_arena arena(3);
    EXPECT_EQ(TbbExecutor(arena).threads(), 3U);
    EXPECT_EQ(TbbExecutor(2).threads(), 2U);
    EXPECT_EQ(TbbExecutor().threads(), static_cast<unsigned>(tbb::task_arena().max_concurrency()));

    tbb::task_arena vast(5000);
    EXPECT_EQ(TbbExecutor(vast).threads(), limits::threads);
}

TEST_F(Tbb, RunsCallsAtOnceAndWaitsForAllOfThem) {
    TbbExecutor executor(4);
    std::atomic<unsigned> arrived = 0;
    std::atomic<unsigned> returned = 0;
    run(executor, 4, [&] {
        EXPECT_TRUE(meet(arrived, 4));
        ++returned;
    });
    EXPECT_EQ(returned, 4U);
}

TEST_F(Tbb, WorksWithNoThreadButTheCallers) {
    TbbExecutor executor(1);
    unsigned calls = 0;
    run(executor, 3, [&, caller = std::this_thread::get_id()] {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        ++calls;
    });
    EXPECT_GE(calls, 1U);
    EXPECT_LE(calls, 3U);
}

TEST_F(Tbb, RunsInTheArenaThatItWasGivenAlsoFromInsideIt) {
    tbb::task_arena arena(3);
    TbbExecutor executor(arena);
    std::atomic<int> concurrency = 0;
    const auto look = [&] { concurrency = tbb::this_task_arena::max_concurrency(); };

    run(executor, 3, look);
    EXPECT_EQ(concurrency.exchange(0), 3);
    arena.execute([&] { run(executor, 3, look); });
    EXPECT_EQ(concurrency, 3);
}

TEST_F(Tbb, NeverStartsACallInsideAnother) {
    TbbExecutor executor(1);
    int depth = 0;
    run(executor, 8, [&] {
        EXPECT_EQ(++depth, 1);
        tbb::parallel_for(0, 100, [](int) {});
        --depth;
    });
}

TEST_F(Tbb, IsNotCancelledWithTheGroupAroundIt) {
    TbbExecutor executor(2);
    std::atomic<int> steps = 0;
    tbb::task_group frame;
    frame.run_and_wait([&] {
        frame.cancel();
        run(executor, 1, [&] { tbb::parallel_for(0, 100, [&](int) { ++steps; }); });
    });
    EXPECT_EQ(steps, 100);
}

TEST_F(Tbb, GivesEveryCallTheCallersRounding) {
    TbbExecutor executor(2);
    std::atomic<unsigned> arrived = 0;
    std::fesetround(FE_UPWARD);
    run(executor, 2, [&] {
        EXPECT_TRUE(meet(arrived, 2));
        EXPECT_EQ(std::fegetround(), FE_UPWARD);
    });
    std::fesetround(FE_TONEAREST);
}

} // namespace
} // namespace varve::test

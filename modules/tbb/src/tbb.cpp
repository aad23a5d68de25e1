#include <varve/tbb.hpp>

#include <algorithm>
#include <cstddef>

#include <oneapi/tbb/task_group.h>

#include <varve/limits.hpp>

namespace varve {

namespace {

unsigned within_limit(std::size_t threads) noexcept {
    return static_cast<unsigned>(std::min(threads, limits::threads));
}

} // namespace

TbbExecutor::TbbExecutor(unsigned threads)
    : own_arena_(threads == 0 ? tbb::task_arena::automatic
                              : static_cast<int>(within_limit(threads))),
      arena_(&own_arena_) {
    // Here it may throw, which `run` may not.
    own_arena_.initialize();
}

unsigned TbbExecutor::threads() const noexcept {
    return within_limit(static_cast<std::size_t>(arena_->max_concurrency()));
}

void TbbExecutor::run(unsigned count, Work work, void* context) noexcept {
    // A thread that waits in TBB takes other tasks meanwhile. Without isolation, a system's own
    // parallel loop could pick up a call that was meant for another thread.
    const auto call = [=] { tbb::this_task_arena::isolate([=] { work(context); }); };

    // Nothing cancels this, not even to drop spare calls: that would cancel those loops too.
    tbb::task_group_context settings(tbb::task_group_context::isolated,
                                     tbb::task_group_context::fp_settings);

    const auto share = [&] {
        tbb::task_group group(settings);
        for (unsigned helper = 1; helper < count; ++helper) {
            group.run(call);
        }
        group.run_and_wait(call);
    };
    // Nor may the caller take on one of the engine's jobs in the middle of a tick.
    arena_->execute([&] { tbb::this_task_arena::isolate(share); });
}

} // namespace varve

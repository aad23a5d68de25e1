#pragma once

#include <oneapi/tbb/task_arena.h>

#include <varve/executor.hpp>

namespace varve {

/// Runs schedules on the threads of oneTBB. Several may share one, also at the same time.
///
/// Systems may use TBB's algorithms. They run with the floating-point settings of the thread that
/// called the tick, and cancelling a task group around the tick does not reach them.
class TbbExecutor final : public Executor {
public:
    /// Has an arena of its own. `threads` counts the caller and is cut to `limits::threads`. Zero
    /// takes TBB's default. TBB starts no more threads than `tbb::global_control` allows, which by
    /// default is one for each processor.
    explicit TbbExecutor(unsigned threads = 0);

    /// The arena must outlive the executor.
    explicit TbbExecutor(tbb::task_arena& arena) : arena_(&arena) {}

    [[nodiscard]] unsigned threads() const noexcept override;
    void run(unsigned count, Work work, void* context) noexcept override;

private:
    tbb::task_arena own_arena_; // Takes nothing from TBB unless it is used.
    tbb::task_arena* arena_;
};

} // namespace varve

#pragma once

namespace varve {

/// Lends a `Schedule` the threads of an engine's own job system.
class Executor {
public:
    using Work = void (*)(void* context) noexcept;

    Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    virtual ~Executor() = default;

    /// How many calls can run at once, one on the caller's thread included.
    [[nodiscard]] virtual unsigned threads() const noexcept = 0;

    /// Calls `work(context)` at least once and at most `count` times, on any threads, and returns
    /// when every call that began has returned.
    ///
    /// The calls share the work among themselves, and none waits for one that has not begun. So
    /// they may run one after another, and once one has returned, the rest may be dropped.
    virtual void run(unsigned count, Work work, void* context) noexcept = 0;
};

} // namespace varve

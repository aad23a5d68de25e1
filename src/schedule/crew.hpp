#pragma once

#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include <varve/executor.hpp>

#include "schedule/signal.hpp"

namespace varve::detail {

class SystemRun;
struct Pass;
struct SystemData;

// Runs the systems of one stage on several threads.
//
// Ids must not depend on timing, so those who take them from the world do it in turns: a task waits
// for all earlier tasks and for all earlier systems that can spawn. That cannot deadlock, because
// both are begun in order, so whoever is waited for is already running.
class Crew {
public:
    // Throws what the earliest of the systems that failed threw. Later ones may have run.
    void run(Executor& executor, std::span<SystemData* const> systems, const Pass& pass);

    // From a system that it is running: has any free threads help with these tasks, and returns
    // when they are done. Gives how many the caller took.
    std::size_t share(const SystemData& system, std::size_t first, std::size_t end);

    void wait_for_turn(const SystemData& system, std::size_t task);

private:
    enum class Progress : std::uint8_t { waiting, begun, done };

    struct Job {
        std::size_t blockers = 0;
        Progress progress = Progress::waiting;
        // Of the tasks that are on offer.
        std::size_t next_task = 0;
        std::size_t end_task = 0;
        std::size_t first_undone = 0;
        std::vector<bool> task_done;
    };

    static constexpr std::size_t none = ~std::size_t{0};

    void work() noexcept;
    [[nodiscard]] std::size_t find_system() const noexcept;
    [[nodiscard]] std::size_t find_tasks() const noexcept;
    [[nodiscard]] std::size_t index_of(const SystemData& system) const noexcept;
    void run_system(std::unique_lock<std::mutex>& lock, std::size_t index, unsigned thread);
    void run_task(std::unique_lock<std::mutex>& lock, std::size_t index);
    void help(std::unique_lock<std::mutex>& lock, std::size_t index, unsigned thread);

    std::mutex mutex_;
    Signal changed_;
    std::span<SystemData* const> systems_;
    const Pass* pass_ = nullptr;
    std::vector<Job> jobs_;
    std::size_t first_undone_ = 0;
    std::size_t first_failed_ = none;
    std::exception_ptr error_;
    unsigned threads_ = 0;
    std::thread::id caller_;
    std::fenv_t floating_point_{}; // The caller's.
};

} // namespace varve::detail

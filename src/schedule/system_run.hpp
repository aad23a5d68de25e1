#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <exception>
#include <optional>
#include <vector>

#include "query/spread.hpp"
#include "schedule/call.hpp"
#include "schedule/id_pool.hpp"

namespace varve::detail {

class Crew;
struct SystemData;

using Instant = std::chrono::steady_clock::time_point;

// When one thread last worked on one system.
struct Shift {
    Instant tick = Instant::min(); // These two are as in `Pass`.
    unsigned step = 0;
    Instant begin{};
    Instant end{};
};

// One go through the systems of a stage.
struct Pass {
    unsigned step = 0; // Counts a fixed system's runs within a tick.
    bool paused = false;
    bool forced = false; // Timers, conditions and being disabled do not count.
    bool timed = false;
    bool eager = false; // Tasks are shared however small they are.
    IdPool* ids = nullptr;
    Instant tick = Instant::min(); // When the tick began, if this is part of a timed one.
};

// Runs one system, whole or as tasks, and gathers what it produces.
//
// Everything that a task produces is its own until the system ends, and is then joined in the order
// of the tasks. So the result is that of one thread going through the rows.
class SystemRun {
public:
    explicit SystemRun(SystemData& system);
    SystemRun(const SystemRun&) = delete;
    SystemRun& operator=(const SystemRun&) = delete;

    // The crew is null on one thread.
    void run_if_due(const Pass& pass, Crew* crew);
    void run_task(std::size_t task) noexcept;

    void apply_commands();

    // Drops all that a failed tick has left.
    void abandon() noexcept;

private:
    // What one task records, sends and sums. The first lane is also the whole system's.
    class Lane final : public IdSource {
    public:
        Lane(SystemRun& run, std::size_t index);

        Entity take() override;

        std::vector<void*> arguments;
        std::optional<Commands> commands;
        std::vector<ValueList> lists; // By request, for events and reductions.
        std::span<const Entity> ids;  // Given ahead, so that it need not wait for its turn.
        std::size_t spawned = 0;
        bool has_turn = false;
        std::exception_ptr error;

    private:
        SystemRun& run_;
        std::size_t index_;
    };

    [[nodiscard]] bool conditions_hold();
    void run_for_once(const Pass& pass);
    VARVE_INLINE void run_traced(const Pass& pass);
    void run(const Pass& pass);
    void open_lanes(std::size_t count);
    void run_whole();
    void run_split(const Pass& pass);
    void deal_ids();
    void return_ids() noexcept;
    void join_commands();
    void join_lists();
    void wait_for_turn(std::size_t task) const;

    SystemData& system_;
    std::deque<Lane> lanes_;
    std::size_t open_lanes_ = 0;
    std::size_t used_lanes_ = 0;  // Since their commands were last applied.
    bool once_unapplied_ = false; // Those of its one run are among them.
    std::vector<Entity> dealt_;
    Spread spread_;
    Crew* crew_ = nullptr;
    IdPool* ids_ = nullptr;
    double share_of_work_ = 1; // What part of the last run was on the thread that began it.
};

} // namespace varve::detail

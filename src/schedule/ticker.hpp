#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "schedule/crew.hpp"
#include "schedule/order.hpp"

namespace varve::detail {

// Takes a schedule through its ticks.
//
// Results never depend on which threads do the work, so that is decided by the clock: a stage gets
// threads only if its systems, when last timed, took long enough to gain from them.
class Ticker {
public:
    explicit Ticker(ScheduleData& schedule);

    [[nodiscard]] bool is_running() const noexcept { return running_; }
    [[nodiscard]] unsigned threads() const noexcept;

    // When the latest timed tick began.
    [[nodiscard]] Instant last_timed() const noexcept { return last_timed_; }

    // Call it when the order is gone.
    void unbind() noexcept {
        bound_ = false;
        timed_until_ = ticks_ + 1;
    }

    void tick(float dt, bool paused);
    void run_one(SystemData& system, float dt);

private:
    template <class Work>
    void run_or_abandon(Work work);

    void check_can_run(float dt) const;
    void bind();
    void touch_state();
    void advance_clock(const Order& order, double seconds, bool paused) noexcept;
    void run_phase(const Order::Phase& phase, Pass& pass);
    void run_stage(const Order::Stage& stage, const Pass& pass);
    static void apply_commands(const Order::Phase& phase);
    [[nodiscard]] bool gains_from_threads(const Order::Stage& stage, const Pass& pass);

    ScheduleData& schedule_;
    WorldState& world_;
    std::unique_ptr<Executor> pool_;
    Executor* executor_ = nullptr; // Null for one thread.
    Crew crew_;
    IdPool ids_;

    ScheduleState* state_ = nullptr;
    ClockState* clock_ = nullptr;
    std::uint64_t restores_ = 0; // The world's count when those two were found.
    bool bound_ = false;

    bool running_ = false;
    Time time_;

    std::uint64_t ticks_ = 0;
    std::uint64_t timed_until_ = 1;
    Instant last_timed_{};
    std::vector<double> finish_times_;
};

} // namespace varve::detail

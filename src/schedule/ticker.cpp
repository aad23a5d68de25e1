#include "schedule/ticker.hpp"

#include <chrono>
#include <cmath>

#include "base/fail.hpp"
#include "base/trace.hpp"
#include "schedule/schedule_data.hpp"
#include "schedule/thread_pool.hpp"

namespace varve::detail {
namespace {

// In seconds: what threads cost a stage and each of its systems, and the length of tick for each
// system at which timing them all no longer shows.
constexpr double cost_of_threads = 20e-6;
constexpr double cost_of_handover = 0.5e-6;
constexpr double worth_timing = 4e-6;

// Only a timed tick uses threads. After a long tick the next 8 are timed. Short ones are checked
// one time in 8, or always if timers make them differ, and are timed one time in 256.
constexpr std::uint64_t whole_tick_period = 8;
constexpr std::uint64_t each_system_period = 256;

} // namespace

Ticker::Ticker(ScheduleData& schedule)
    : schedule_(schedule), world_(schedule.world), ids_(schedule.world.index) {
    const ScheduleOptions& options = schedule.options;
    const unsigned count =
        options.threads != 0 ? options.threads : std::thread::hardware_concurrency();
    if (options.executor == nullptr && count > 1) {
        pool_ = std::make_unique<ThreadPool>(count);
    }
    executor_ = options.executor != nullptr ? options.executor : pool_.get();
}

unsigned Ticker::threads() const noexcept {
    return executor_ != nullptr ? std::max(executor_->threads(), 1U) : 1;
}

template <class Work>
void Ticker::run_or_abandon(Work work) {
    const Scoped running(running_, true);
    const Scoped ticking(world_.ticking, true);
    OnExit abandon([this] {
        for (const std::shared_ptr<SystemData>& system : schedule_.systems) {
            system->run.abandon();
        }
        if_memory_allows([this] { ids_.settle(); });
    });
    work();
    abandon.dismiss();
}

void Ticker::tick(float dt, bool paused) {
    check_can_run(dt);
    bind();
    const Order& order = *schedule_.order;
    const ScheduleOptions& options = schedule_.options;
    Pass pass{.paused = paused,
              .timed = ticks_ < timed_until_ || options.time_every_tick ||
                       ticks_ % each_system_period == 0,
              .eager = options.always_use_threads,
              .ids = &ids_};
    const bool measures =
        pass.timed || ticks_ % whole_tick_period == 0 || !order.with_timers.empty();
    const auto start =
        measures ? std::chrono::steady_clock::now() : std::chrono::steady_clock::time_point();
    if (pass.timed) {
        last_timed_ = pass.tick = start;
    }
    ++ticks_;
    const Traced traced(world_.tracer, Zone::tick, "tick");
    advance_clock(order, paused ? 0 : static_cast<double>(dt) * schedule_.time_scale, paused);
    run_or_abandon([&] {
        for (const Order::Phase& phase : order.phases) {
            run_phase(phase, pass);
        }
    });
    if (measures) {
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        const bool is_long =
            taken.count() >
            std::min(worth_timing * static_cast<double>(order.systems.size()),
                     cost_of_threads +
                         cost_of_handover * static_cast<double>(order.systems.size()));
        timed_until_ = is_long ? ticks_ + whole_tick_period : timed_until_;
    }
}

void Ticker::run_one(SystemData& system, float dt) {
    check_can_run(dt);
    bind();
    time_ = {dt, 0, clock_->elapsed, clock_->ticks};
    system.time = time_;
    SystemData* const alone = &system;
    const Order::Stage stage{{&alone, 1}, {alone}, system.records};
    const Scoped blockers(system.blockers, {});
    const Scoped followers(system.followers, {});
    run_or_abandon([&] {
        run_stage(stage, {.forced = true,
                          .timed = true,
                          .eager = schedule_.options.always_use_threads,
                          .ids = &ids_});
        system.run.apply_commands();
    });
}

void Ticker::check_can_run(float dt) const {
    if (!WorldAccess::holds(schedule_.owner, world_)) {
        fail(Errc::detached, "cannot run a schedule whose World object was moved from or swapped. "
                             "Keep the world in one place, such as behind a pointer.");
    }
    check_not_changing(world_, "run a schedule");
    if (running_) {
        fail(Errc::reentered, "cannot run a schedule from one of its own systems. Give the inner "
                              "systems a schedule of their own.");
    }
    if (world_.walkers.any()) {
        fail(Errc::iterating, "cannot run a schedule: a query is iterating. Do it after the loop.");
    }
    if (!(dt >= 0) || std::isinf(dt * schedule_.time_scale)) {
        fail(Errc::invalid_system, "cannot advance a schedule by ", std::to_string(dt),
             " seconds. Give a finite time that is not negative; to go back, restore a snapshot.");
    }
}

void Ticker::bind() {
    const Order& order = schedule_.current_order();
    if (!bound_ || restores_ != world_.restores) {
        bound_ = false;
        state_ = &world_.resource_or_default<ScheduleState>();
        clock_ = &entry_for(state_->clocks, schedule_.key());
        for (SystemData* system : order.systems) {
            system->bind(*state_, *clock_, time_);
        }
        restores_ = world_.restores;
        bound_ = true;
    }
    bind_readers(world_, *state_);
    touch_state();
}

// The state is written through kept pointers, so history must be told that it may have changed.
void Ticker::touch_state() {
    static_cast<void>(world_.resources.write(type_info<ScheduleState>));
    static_cast<void>(world_.resources.write(type_info<ChangeCursors>));
}

// All of this happens before the first system, so that the last can take a snapshot of the tick.
void Ticker::advance_clock(const Order& order, double seconds, bool paused) noexcept {
    clock_->elapsed += seconds;
    time_ = {static_cast<float>(seconds), 0, clock_->elapsed, clock_->ticks};
    clock_->ticks += paused ? 0 : 1;
    for (SystemData* system : order.with_timers) {
        system->advance(time_, seconds, schedule_.options.max_steps);
    }
    if (const SystemData* const fixed = order.first_fixed) {
        time_.alpha = fixed->alpha(*fixed->state);
        for (SystemData* system : order.with_timers) {
            system->time.alpha = system->fixed ? system->alpha(*system->state) : time_.alpha;
        }
    }
    for (EventQueue& queue : state_->queues) {
        if (!is_being_read(world_, queue)) {
            queue.begin_tick(schedule_.options.max_events);
        }
    }
}

void Ticker::run_phase(const Order::Phase& phase, Pass& pass) {
    const Traced traced(world_.tracer, Zone::phase, phase.name);
    for (const Order::Loop& loop : phase.loops) {
        const unsigned steps = loop.systems.front()->fixed
                                   ? std::ranges::max(loop.systems, {}, &SystemData::due)->due
                                   : 1;
        for (pass.step = 0; pass.step < steps; ++pass.step) {
            for (const Order::Stage& stage : loop.stages) {
                const SystemData& last = *stage.systems.back();
                const std::uint64_t runs = last.timing.runs;
                run_stage(stage, pass);

                if (last.flushes && last.timing.runs != runs) {
                    apply_commands(phase);
                }
            }
        }
    }
    apply_commands(phase);
}

void Ticker::run_stage(const Order::Stage& stage, const Pass& pass) {
    for (const SystemData* system : stage.to_prepare) {
        system->prepare();
    }
    if (SystemData& first = *stage.systems.front(); first.exclusive) {
        const OnExit touch([this] { touch_state(); });
        first.run.run_if_due(pass, nullptr);
        return;
    }
    if (stage.records) {
        world_.index.reserve(0);
    }
    {
        const Guard guard(world_);
        if (executor_ != nullptr &&
            (pass.eager || (pass.timed && gains_from_threads(stage, pass))) && threads() > 1) {
            crew_.run(*executor_, stage.systems, pass);
        } else {
            for (SystemData* system : stage.systems) {
                system->run.run_if_due(pass, nullptr);
            }
        }
    }
    ids_.settle();
}

void Ticker::apply_commands(const Order::Phase& phase) {
    for (SystemData* system : phase.recorders) {
        system->run.apply_commands();
    }
}

// With threads, a stage lasts as long as its longest chain of systems that wait for each other.
bool Ticker::gains_from_threads(const Order::Stage& stage, const Pass& pass) {
    const auto count = static_cast<double>(threads());
    const std::size_t first = stage.systems.front()->position;
    double total = 0;
    double longest = 0;
    finish_times_.clear();
    for (const SystemData* system : stage.systems) {
        const double cost = pass.forced || system->is_due(pass) ? system->cost : 0;
        double start = 0;
        for (const SystemData* blocker : system->blockers) {
            start = std::max(start, finish_times_[blocker->position - first]);
        }
        finish_times_.push_back(start + cost / (system->parallel ? count : 1));
        longest = std::max(longest, finish_times_.back());
        total += cost;
    }
    return total - std::max(longest, total / count) >
           cost_of_threads + cost_of_handover * static_cast<double>(stage.systems.size());
}

} // namespace varve::detail

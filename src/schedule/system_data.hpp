#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include <varve/schedule.hpp>

#include "schedule/call.hpp"
#include "schedule/system_run.hpp"
#include "storage/permit.hpp"

namespace varve::detail {

// All that is known of one system.
struct SystemData {
    SystemData(ScheduleData& owner, std::string_view own_name, const Body& body,
               const QueryCore* query);

    // Works out what it uses, after a change to what it takes or declares.
    void find_accesses();

    // Throws if it is parallel and cannot be.
    void check_parallel() const;

    void bind(ScheduleState& schedules, ClockState& clock, Time& tick_time);
    void bind_readers(ScheduleState& schedules);

    // After the run of a system that runs once: lets go of the events that it would hold back.
    void retire() noexcept;

    void prepare() const;
    [[nodiscard]] bool needs_preparing() const noexcept;

    // Advances its timer by a tick, and so finds how often it is due.
    void advance(const Time& tick, double seconds, unsigned max_steps) noexcept;
    [[nodiscard]] float alpha(const SystemState& timer) const noexcept;

    [[nodiscard]] bool has_timer() const noexcept { return period != 0; }
    [[nodiscard]] bool has_timer_or_flag() const noexcept { return has_timer() || once; }

    [[nodiscard]] bool is_due(const Pass& pass) const noexcept {
        return enabled && pass.step < due && (!pass.paused || while_paused) &&
               !(once && state->has_run);
    }

    // Throws if its options do not go together.
    void check_complete() const;

    // Once for each run.
    [[nodiscard]] Runs& open_rows() const;

    void note_time(double seconds, double work) noexcept;
    void note_shift(const Pass& pass, unsigned thread, Instant begin, Instant end) noexcept;

    // What a tick reads of every system comes first.
    bool enabled = true;
    bool while_paused = false;
    bool once = false;
    bool parallel = false;
    bool records = false; // It takes Commands.
    bool sends = false;
    bool reduces = false;
    unsigned parts = 1;
    unsigned due = 1; // In this tick.
    double period = 0;
    WorldState& world;
    SystemState* state = nullptr;
    std::optional<SystemQuery> rows;
    std::list<Call> conditions;
    std::string name;
    Call call;
    std::size_t field_count = 0;
    Permit permit;
    Permit condition_permit;
    SystemTiming timing;
    double cost = 1e-3; // Seconds on one thread. Until it is timed, it counts as worth sharing.
    Time time;          // If it has a timer.

    ScheduleData& schedule;
    std::string phase = "update";
    std::vector<std::string> before;
    std::vector<std::string> after;
    bool fixed = false; // The period is a step.
    bool flushes = false;
    bool exclusive = false;

    std::vector<Access> declared;
    std::vector<Access> accesses; // Each type once.
    bool reads_all = false;
    bool may_write_prefabs = false;

    // From the order. The two lists are within its stage.
    std::size_t position = 0;
    std::vector<const SystemData*> blockers;
    std::vector<const SystemData*> followers;

    std::vector<Shift> shifts = std::vector<Shift>(1); // By thread.
    SystemRun run{*this};
};

// Takes the state of one system out of the world, or with null all of a schedule's.
void forget_systems(WorldState& world, std::string_view schedule, const SystemData* system);

} // namespace varve::detail

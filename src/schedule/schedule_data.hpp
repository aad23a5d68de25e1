#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <varve/schedule.hpp>

#include "schedule/order.hpp"
#include "schedule/ticker.hpp"

namespace varve::detail {

// Everything behind a Schedule.
struct ScheduleData {
    struct Module {
        const TypeInfo* type = nullptr;
        std::shared_ptr<void> object; // Null while it is being made.
    };

    ScheduleData(World& own_world, const ScheduleOptions& chosen);
    ScheduleData(const ScheduleData&) = delete;
    ScheduleData& operator=(const ScheduleData&) = delete;
    ~ScheduleData();

    [[nodiscard]] bool has_world() const noexcept { return WorldAccess::buffer(anchor) != nullptr; }

    // Call it before a change to the systems or phases. Throws during a tick.
    void begin_edit();

    // Throws if there is none.
    Order& current_order();

    // Null if there is none.
    [[nodiscard]] const std::shared_ptr<SystemData>* find(std::string_view system) const noexcept;

    // What the world knows it by. It is settled at the first call, and not when the schedule is
    // made, so that one which is made to replace its namesake takes that one's place.
    const std::string& key();

    // The world's state for this schedule, or null before its first tick.
    [[nodiscard]] const ScheduleState* state() const;
    [[nodiscard]] const ClockState* clock() const;

    World& owner;
    WorldState& world;
    Commands anchor; // Loses its buffer when the world is destroyed.
    ScheduleOptions options;
    std::string name;
    std::vector<Module> modules;
    std::vector<std::string> phases{"input", "pre_update", "update", "post_update", "render"};
    std::vector<std::shared_ptr<SystemData>> systems; // In the order they were added.
    std::optional<Order> order;
    bool paused = false;
    float time_scale = 1;
    Ticker ticker{*this};

private:
    [[nodiscard]] std::string likely_key() const;

    std::string key_;
};

// Gives the systems of all the world's schedules their event readers, if that is due. So events
// wait for a schedule that has yet to tick, and for no system that is gone.
void bind_readers(WorldState& world, ScheduleState& state);

} // namespace varve::detail

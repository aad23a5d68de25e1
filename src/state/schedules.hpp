#pragma once

#include <span>

#include <varve/state.hpp>

#include "schedule/schedule_state.hpp"
#include "storage/store.hpp"
#include "world/change_cursors.hpp"

namespace varve::detail {

// Whether a resource of this type is Varve's own, and so not listed among the program's.
inline bool belongs_to_schedules(ValueType type) {
    return type == ValueType::of<ScheduleState>() || type == ValueType::of<ChangeCursors>();
}

// Throws if the records contradict each other.
ScheduleState schedule_state_from(const StoredSchedules& stored);

ChangeCursors cursors_from(const Store& store, std::span<const StoredCursor> stored);

} // namespace varve::detail

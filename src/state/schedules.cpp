// Between the state of schedules and the plain records that stand for it.
#include "state/schedules.hpp"

#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "state/source.hpp"

namespace varve {
namespace detail {
namespace {

void fill_list(ValueList& list, const void* values, std::size_t size) {
    const TypeInfo& type = list.type();
    if (type.module == nullptr || !type.movable) {
        fail(Errc::invalid_component, type.name,
             " cannot be an event or a Local: it is not a movable C++ type.");
    }
    for (std::size_t at = 0; at != size; ++at) {
        list.emplace_from(
            copy_source(type, static_cast<const std::byte*>(values) + at * type.size));
    }
}

void check_new(bool is_new, std::string_view what, std::string_view key) {
    if (!is_new) {
        fail(Errc::duplicate_name, "the state of the schedules has the ", what, " ", key,
             " twice.");
    }
}

void add_queue(ScheduleState& state, const StoredSchedules::Queue& stored) {
    const TypeInfo& type = StateAccess::unwrap(stored.events.type);
    check_new(state.find_queue(type) == nullptr, "events", type.name);
    EventQueue& queue = state.queue(type);
    fill_list(queue.events, stored.events.values, stored.events.size);
    queue.first = stored.first;
    queue.recent = stored.recent;
    if (queue.end() < queue.first) {
        fail(Errc::limit_reached, "the events of ", type.name, " are numbered past 2^64.");
    }
    for (const StoredSchedules::Reader& reader : stored.readers) {
        queue.readers.push_back({reader.key, reader.next});
    }
}

} // namespace

ScheduleState schedule_state_from(const StoredSchedules& stored) {
    ScheduleState state;
    std::map<std::pair<std::string_view, std::string_view>, SystemState*> systems;
    for (const StoredSchedules::Clock& clock : stored.clocks) {
        state.clocks.push_back({clock.key, clock.ticks, clock.elapsed});
        std::list<SystemState>& own = state.clocks.back().systems;
        for (const StoredSchedules::System& system : clock.systems) {
            if (!std::isfinite(system.banked) || system.banked < 0) {
                fail(Errc::invalid_system, "the system ", system.key,
                     " has banked a time that is negative or not finite.");
            }
            own.push_back({system.key, system.banked, system.since_run, system.spawned, system.runs,
                           system.has_run});
            check_new(systems.insert({{clock.key, system.key}, &own.back()}).second, "system",
                      system.key);
        }
    }
    for (const StoredSchedules::Local& local : stored.locals) {
        const auto system = systems.find({local.clock, local.system});
        if (system == systems.end()) {
            fail(Errc::invalid_system, "a Local belongs to the system ", local.system,
                 ", which the state of the schedules does not have.");
        }
        fill_list(system->second->locals.emplace_back(StateAccess::unwrap(local.type)), local.value,
                  1);
    }
    for (const StoredSchedules::Queue& queue : stored.queues) {
        add_queue(state, queue);
    }
    return state;
}

// Any tick but zero makes `stamp_unseen_rows` take the cursor.
ChangeCursors cursors_from(const Store& store, std::span<const StoredCursor> stored) {
    ChangeCursors cursors;
    for (const StoredCursor& cursor : stored) {
        const Component* const component = store.registry.find(cursor.component);
        const bool is_native = component != nullptr && component->origin != &component->type;
        cursors.all.push_back({cursor.key, is_native ? component->origin : nullptr,
                               is_native ? cursor.term : cursor.component,
                               cursor.added ? added_event : changed_event,
                               cursor.has_run && component != nullptr ? Tick{1} : Tick{0},
                               cursor.unseen, is_native ? "" : cursor.term, cursor.has_run});
    }
    return cursors;
}

} // namespace detail

using detail::StateAccess;

std::optional<StoredSchedules> StateReader::schedules() const {
    const auto* const state = source_->resource<detail::ScheduleState>();
    if (state == nullptr) {
        return std::nullopt;
    }
    StoredSchedules stored;
    for (const detail::ClockState& clock : state->clocks) {
        stored.clocks.push_back({clock.key, clock.ticks, clock.elapsed, {}});
        for (const detail::SystemState& system : clock.systems) {
            stored.clocks.back().systems.push_back({system.key, system.banked, system.since_run,
                                                    system.spawned, system.runs, system.has_run});
            for (const detail::ValueList& local : system.locals) {
                stored.locals.push_back(
                    {clock.key, system.key, StateAccess::wrap(local.type()), local.at(0)});
            }
        }
    }
    for (const detail::EventQueue& queue : state->queues) {
        const detail::ValueList& events = queue.events;
        stored.queues.push_back({{StateAccess::wrap(events.type()), events.at(0), events.size()},
                                 queue.first,
                                 queue.recent,
                                 {}});
        for (const detail::EventQueue::Reader& reader : queue.readers) {
            stored.queues.back().readers.push_back({reader.key, reader.next});
        }
    }
    return stored;
}

std::optional<std::vector<StoredCursor>> StateReader::cursors() const {
    const auto* const cursors = source_->resource<detail::ChangeCursors>();
    if (cursors == nullptr) {
        return std::nullopt;
    }
    std::vector<StoredCursor> stored;
    for (const detail::ChangeCursor& cursor : cursors->all) {
        const bool is_kept = !cursor.saved_term.empty();
        if (const ComponentId id = source_->find(cursor.type, cursor.name); id || is_kept) {
            stored.push_back({cursor.key, is_kept ? cursor.saved_term : cursor.name,
                              id ? std::string(info(id).name) : cursor.name,
                              cursor.event == detail::added_event,
                              id ? cursor.tick != 0 : cursor.saved_has_run, cursor.unseen});
        }
    }
    return stored;
}

} // namespace varve

// What a system can ask for in its signature, beside components, queries and commands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <varve/detail/value_list.hpp>

namespace varve {

/// The clock as one system sees it. Times are in seconds, after the time scale.
struct Time {
    /// The step of a fixed system, the time since the last run of a timed one, and otherwise the
    /// tick's. Zero while the schedule is paused.
    float dt = 0;
    /// How far the clock is into the next fixed step, from 0 to 1, for interpolation. The steps are
    /// this system's, or else those of the schedule's first fixed system.
    float alpha = 0;
    /// The sum of all ticks, this one included.
    double elapsed = 0;
    /// The number of ticks before this one.
    std::uint64_t tick = 0;
};

/// A resource, to read if `T` is const and otherwise to write. A system throws if it is absent.
template <class T>
class Res {
public:
    explicit Res(T& value) noexcept : value_(&value) {}

    VARVE_INLINE T& operator*() const noexcept { return *value_; }
    VARVE_INLINE T* operator->() const noexcept { return value_; }

private:
    T* value_;
};

/// A value that belongs to one system, and starts value-initialised.
///
/// It is world state, so a restore rewinds it and it must be copyable for a snapshot. For working
/// space that needs neither, capture it in a mutable lambda.
template <class T>
class Local {
public:
    explicit Local(T& value) noexcept : value_(&value) {}

    VARVE_INLINE T& operator*() const noexcept { return *value_; }
    VARVE_INLINE T* operator->() const noexcept { return value_; }

private:
    T* value_;
};

/// Sends events, which join the queue of their type in row order when the system ends.
template <class Event>
class EventWriter {
public:
    explicit EventWriter(detail::ValueList& events) noexcept : events_(&events) {}

    void send(const Event& event) const { events_->emplace<Event>(event); }
    void send(Event&& event) const { events_->emplace<Event>(std::move(event)); }

private:
    detail::ValueList* events_;
};

/// The events that were sent since this system last ran, oldest first. A range, valid for the run.
template <class Event>
class EventReader {
public:
    using value_type = Event;
    using const_iterator = const Event*;

    explicit EventReader(const detail::EventView& view) noexcept
        : events_(static_cast<const Event*>(view.first), view.size), missed_(view.missed) {}

    [[nodiscard]] const Event* begin() const noexcept { return events_.data(); }
    [[nodiscard]] const Event* end() const noexcept { return events_.data() + events_.size(); }
    [[nodiscard]] std::size_t size() const noexcept { return events_.size(); }
    [[nodiscard]] bool empty() const noexcept { return events_.empty(); }
    const Event& operator[](std::size_t index) const noexcept { return events_[index]; }

    /// How many were dropped unread before these. See `ScheduleOptions::max_events`.
    [[nodiscard]] std::uint64_t missed() const noexcept { return missed_; }

private:
    std::span<const Event> events_;
    std::uint64_t missed_;
};

/// The default way to merge the parts of a reduction.
struct Sum {
    template <class T>
    void operator()(T& total, const T& part) const {
        total += part;
    }
};

/// A share of a result that a system gathers over its rows, on any number of threads.
///
/// Each task gets its own `T{}`. When the system ends, `Merge{}(T& total, const T& part)` folds
/// them in row order, and the total replaces the resource `T`. Rounding is the same on any number
/// of threads, because the tasks are.
template <class T, class Merge = Sum>
class Reduce {
public:
    explicit Reduce(T& part) noexcept : part_(&part) {}

    VARVE_INLINE T& operator*() const noexcept { return *part_; }
    VARVE_INLINE T* operator->() const noexcept { return part_; }

private:
    T* part_;
};

} // namespace varve

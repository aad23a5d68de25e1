// The part of schedules that is world state. It is one resource, so snapshots, restores and hashes
// need to know nothing of it. Entries are found by name and never move, except by a restore.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>

#include <varve/detail/value_list.hpp>

namespace varve::detail {

struct SystemState {
    std::string key;
    double banked = 0;    // Seconds towards its next period or step.
    double since_run = 0; // For a timed system.
    // What a parallel system last spawned, which is how many ids its tasks are given ahead.
    std::uint64_t spawned = 0;
    std::uint64_t runs = 0; // For one that is staggered.
    bool has_run = false;   // For one that runs once.
    std::list<ValueList> locals{};
};

struct ClockState {
    std::string key;
    std::uint64_t ticks = 0;
    double elapsed = 0;
    std::list<SystemState> systems{};
};

// Events are numbered from the first that was ever sent.
struct EventQueue {
    struct Reader {
        std::string key;
        std::uint64_t next = 0;
        bool waits = false; // Its system exists and will run again. Not state: see `bind_readers`.
    };

    explicit EventQueue(const TypeInfo& type) noexcept : events(type) {}

    [[nodiscard]] std::uint64_t end() const noexcept { return first + events.size(); }
    [[nodiscard]] EventView from(std::uint64_t number) const noexcept;

    // A new reader starts at the oldest event that is still there.
    Reader& reader(std::string_view key);

    // Drops what no reader waits for, and the oldest of the rest if they are more than `most`.
    void begin_tick(std::size_t most) noexcept;

    ValueList events;
    std::uint64_t first = 0;
    std::uint64_t recent = 0; // The first since the last tick began.
    std::list<Reader> readers;
};

struct ScheduleState {
    [[nodiscard]] const EventQueue* find_queue(const TypeInfo& type) const;
    EventQueue& queue(const TypeInfo& type);

    std::list<ClockState> clocks;
    std::list<EventQueue> queues;
};

std::uint64_t varve_hash(const ScheduleState& state);

// Null if there is none.
template <class Entries>
auto* find_entry(Entries& entries, std::string_view key) noexcept {
    auto entry = entries.begin();
    while (entry != entries.end() && entry->key != key) {
        ++entry;
    }
    return entry != entries.end() ? &*entry : nullptr;
}

template <class Entry>
Entry& entry_for(std::list<Entry>& entries, std::string_view key) {
    if (Entry* const known = find_entry(entries, key)) {
        return *known;
    }
    Entry made{};
    made.key = key;
    return entries.emplace_back(std::move(made));
}

} // namespace varve::detail

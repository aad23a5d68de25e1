#include "schedule/schedule_state.hpp"

#include <algorithm>
#include <bit>
#include <initializer_list>

#include "base/fail.hpp"
#include "history/value_hasher.hpp"
#include "type/description.hpp"

namespace varve::detail {
namespace {

std::uint64_t combine(std::initializer_list<std::uint64_t> numbers) noexcept {
    std::uint64_t hash = 1;
    for (const std::uint64_t number : numbers) {
        hash = mix(mix(hash) + number);
    }
    return hash;
}

std::uint64_t bits_of(double number) noexcept {
    return std::bit_cast<std::uint64_t>(number);
}

std::uint64_t hash_of(const ValueList& list, const ValueHasher& hasher) {
    std::uint64_t hash = list.size();
    for (std::size_t index = 0; index < list.size(); ++index) {
        hash = combine({hash, hasher.hash_one(list.at(index))});
    }
    return hash;
}

// A Local that cannot be hashed is left out, as it shows in the world as soon as it matters.
std::uint64_t hash_of(const SystemState& system) {
    std::uint64_t hash =
        combine({hash_name(system.key), bits_of(system.banked), bits_of(system.since_run),
                 system.spawned, system.runs, system.has_run});
    for (const ValueList& local : system.locals) {
        const ValueHasher hasher(local.type(), std::pmr::new_delete_resource());
        hash = combine({hash, hasher.can_hash() ? hash_of(local, hasher) : 0});
    }
    return hash;
}

} // namespace

EventView EventQueue::from(std::uint64_t number) const noexcept {
    const std::uint64_t start = std::clamp(number, first, end());
    return {events.at(static_cast<std::size_t>(start - first)),
            static_cast<std::size_t>(end() - start), start - std::min(start, number)};
}

EventQueue::Reader& EventQueue::reader(std::string_view key) {
    Reader* const known = find_entry(readers, key);
    return known != nullptr ? *known : readers.emplace_back(Reader{std::string(key), first});
}

// Dropping half at once keeps a reader that has stopped from costing a move of the rest each tick.
void EventQueue::begin_tick(std::size_t most) noexcept {
    std::uint64_t kept = end();
    for (const Reader& one : readers) {
        kept = one.waits ? std::min(kept, std::max(one.next, first)) : kept;
    }
    if (end() - kept > most) {
        kept = end() - most / 2;
    }
    events.drop_front(static_cast<std::size_t>(kept - first));
    first = kept;
    recent = end();
}

const EventQueue* ScheduleState::find_queue(const TypeInfo& type) const {
    const auto found = std::ranges::find_if(
        queues, [&type](const EventQueue& queue) { return same_type(queue.events.type(), type); });
    return found != queues.end() ? &*found : nullptr;
}

EventQueue& ScheduleState::queue(const TypeInfo& type) {
    const EventQueue* const known = find_queue(type);
    return known != nullptr ? const_cast<EventQueue&>(*known) : queues.emplace_back(type);
}

// Sums make it independent of the order of entries. Compilers spell types differently, so a queue
// is told apart by its readers and its events alone.
std::uint64_t varve_hash(const ScheduleState& state) {
    std::uint64_t total = 0;
    for (const ClockState& clock : state.clocks) {
        std::uint64_t systems = 0;
        for (const SystemState& system : clock.systems) {
            systems += hash_of(system);
        }
        total += combine({hash_name(clock.key), clock.ticks, bits_of(clock.elapsed), systems});
    }
    for (const EventQueue& queue : state.queues) {
        std::uint64_t readers = 0;
        for (const EventQueue::Reader& reader : queue.readers) {
            readers += combine({hash_name(reader.key), reader.next});
        }
        const ValueHasher hasher(queue.events.type(), std::pmr::new_delete_resource());
        if (queue.events.size() != 0 && !hasher.can_hash()) {
            fail(Errc::invalid_component, "cannot hash the waiting events of ",
                 queue.events.type().name,
                 ": the type is not plain data, or this compiler cannot find its padding. Declare "
                 "std::uint64_t varve_hash(const T&) beside it.");
        }
        total += combine({queue.first, queue.recent, readers, hash_of(queue.events, hasher)});
    }
    return total;
}

} // namespace varve::detail

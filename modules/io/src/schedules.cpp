#include "schedules.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <tuple>

#include "builtins.hpp"
#include "problem.hpp"

namespace varve {

// These names and fields are part of the file formats.
VARVE_REFLECT(StoredSchedules::System, "varve.System", key, banked, since_run, spawned, runs,
              has_run);
VARVE_REFLECT(StoredSchedules::Clock, "varve.Clock", key, ticks, elapsed, systems);
VARVE_REFLECT(StoredSchedules::Reader, "varve.Reader", key, next);
VARVE_REFLECT(StoredCursor, "varve.Cursor", key, term, component, added, has_run, unseen);

} // namespace varve

namespace varve::detail::io {
namespace {

using Clocks = std::vector<StoredSchedules::Clock>;
using Cursors = std::vector<StoredCursor>;
using EventReaders = std::vector<StoredSchedules::Reader>;

constexpr std::string_view clocks_name = "varve.Clocks";
constexpr std::string_view cursors_name = "varve.Cursors";
constexpr std::string_view events_prefix = "varve.Events:"; // And the type's name.
constexpr std::string_view local_prefix = "varve.Local:";   // And a number, a colon and that name.

Type events_type(const Type& event) {
    return Type::structure("varve.Events", {{"first", Type::of<std::uint64_t>()},
                                            {"recent", Type::of<std::uint64_t>()},
                                            {"readers", Type::of<EventReaders>()},
                                            {"events", Type::vector(event)}});
}

Type local_type(const Type& value) {
    return Type::structure("varve.Local", {{"clock", Type::of<std::string>()},
                                           {"system", Type::of<std::string>()},
                                           {"order", Type::of<std::uint64_t>()},
                                           {"value", value}});
}

template <class T>
ValueArray array_of(const T& value) {
    ValueArray one(Type::of<T>());
    one[0].set(value);
    return one;
}

std::pair<std::string, ValueArray> events_resource(const StoredSchedules::Queue& queue) {
    const std::optional<Entry> event = entry_of(queue.events.type);
    if (!event) {
        refuse_undeclared("the event", queue.events.type.name(), "");
    }
    ValueArray one(events_type(event->type));
    one[0]["first"].set(queue.first);
    one[0]["recent"].set(queue.recent);
    one[0]["readers"].set(queue.readers);
    const std::size_t size = queue.events.type.size();
    const auto* next = static_cast<const std::byte*>(queue.events.values);
    one[0]["events"].fill(queue.events.size, [&](ValueRef element) {
        if (size != 0) {
            convert({event->type, std::exchange(next, next + size)}, element).value();
        }
    });
    return {std::string(events_prefix) + event->name, std::move(one)};
}

std::pair<std::string, ValueArray> local_resource(const StoredSchedules::Local& local,
                                                  std::uint64_t order) {
    const std::optional<Entry> value = entry_of(local.type);
    if (!value) {
        refuse_undeclared("in the system " + local.system + ", the Local", local.type.name(),
                          ", in a struct if need be. Fields that are not listed are not saved");
    }
    ValueArray one(local_type(value->type));
    one[0]["clock"].set(local.clock);
    one[0]["system"].set(local.system);
    one[0]["order"].set(order);
    if (local.type.size() != 0) {
        convert({value->type, local.value}, one[0]["value"]).value();
    }
    return {std::string(local_prefix) + std::to_string(order) + ':' + value->name, std::move(one)};
}

// Locals of unknown types hold their places among the others by their numbers.
std::set<std::uint64_t> numbers_of_kept_locals(const StateReader& state) {
    std::set<std::uint64_t> numbers;
    for (const StoredResource& resource : state.resources()) {
        if (resource.name.starts_with(local_prefix)) {
            const std::string_view rest = resource.name.substr(local_prefix.size());
            std::uint64_t number = 0;
            std::from_chars(rest.data(), rest.data() + rest.size(), number);
            numbers.insert(number);
        }
    }
    return numbers;
}

struct Payload {
    ValueType native;
    Type type;
};

// The program's type for the events or the Local that a resource is named after.
std::optional<Payload> payload_of(std::string_view name) {
    name.remove_prefix(name.starts_with(events_prefix) ? events_prefix.size()
                                                       : name.find(':', local_prefix.size()) + 1);
    if (const Builtin* const builtin = find_builtin(name)) {
        return Payload{builtin->native, builtin->type};
    }
    const std::optional<Type> declared = find_declared(name);
    return declared ? std::optional(Payload{*declared->native(), *declared}) : std::nullopt;
}

// A system that is not among the clocks has gone since its locals were kept as unknown resources.
void sort_locals(StoredSchedules& stored,
                 std::multimap<std::uint64_t, StoredSchedules::Local>& locals) {
    std::set<std::pair<std::string_view, std::string_view>> systems;
    for (const StoredSchedules::Clock& clock : stored.clocks) {
        for (const StoredSchedules::System& system : clock.systems) {
            systems.emplace(clock.key, system.key);
        }
    }
    for (auto& [order, local] : locals) {
        if (systems.contains({local.clock, local.system})) {
            stored.locals.push_back(std::move(local));
        }
    }
}

} // namespace

std::vector<std::pair<std::string, ValueArray>> schedule_resources(const StateReader& state) {
    std::vector<std::pair<std::string, ValueArray>> made;
    if (const std::optional<StoredSchedules> stored = state.schedules()) {
        made.emplace_back(clocks_name, array_of(stored->clocks));
        for (const StoredSchedules::Queue& queue : stored->queues) {
            made.push_back(events_resource(queue));
        }
        const std::set<std::uint64_t> taken = numbers_of_kept_locals(state);
        std::uint64_t order = 0;
        for (const StoredSchedules::Local& local : stored->locals) {
            while (taken.contains(order)) {
                ++order;
            }
            made.push_back(local_resource(local, order++));
        }
    }
    if (std::optional<Cursors> cursors = state.cursors()) {
        std::ranges::sort(*cursors, {}, [](const StoredCursor& cursor) {
            return std::tie(cursor.key, cursor.component, cursor.added);
        });
        for (StoredCursor& cursor : *cursors) {
            std::ranges::sort(cursor.unseen);
        }
        made.emplace_back(cursors_name, array_of(*cursors));
    }
    return made;
}

bool is_schedule_name(std::string_view name) noexcept {
    return name == clocks_name || name == cursors_name || name.starts_with(events_prefix) ||
           name.starts_with(local_prefix);
}

std::optional<Type> schedule_type(const Entry& saved) {
    if (saved.name == clocks_name || saved.name == cursors_name) {
        return saved.name == clocks_name ? Type::of<Clocks>() : Type::of<Cursors>();
    }
    const std::optional<Payload> payload = payload_of(saved.name);
    if (!payload) {
        return std::nullopt;
    }
    return saved.name.starts_with(events_prefix) ? events_type(payload->type)
                                                 : local_type(payload->type);
}

void ScheduleParts::add(const std::string& name, ValueView value, Budget& budget) {
    // A parallel system's next run sets aside ids for twice what it last spawned.
    for (const StoredSchedules::Clock& clock :
         name == clocks_name ? value.as<Clocks>() : Clocks()) {
        for (const StoredSchedules::System& system : clock.systems) {
            budget.charge(system.spawned, 4 * sizeof(Entity));
        }
    }
    ValueArray copy(value.type());
    convert(value, copy[0]).value();
    parts_.insert_or_assign(name, std::move(copy));
}

void ScheduleParts::put(StateWriter& writer,
                        const std::function<std::string(const std::string&)>& present_name) const {
    std::optional<StoredSchedules> stored;
    std::optional<Cursors> cursors;
    std::multimap<std::uint64_t, StoredSchedules::Local> locals;
    for (const auto& [name, part] : parts_) {
        const ValueView value = part[0];
        if (name == cursors_name) {
            cursors = value.as<Cursors>();
            for (StoredCursor& cursor : *cursors) {
                cursor.component = present_name(cursor.component);
            }
            continue;
        }
        StoredSchedules& all = stored ? *stored : stored.emplace();
        if (name == clocks_name) {
            all.clocks = value.as<Clocks>();
        } else if (name.starts_with(events_prefix)) {
            const ValueView events = value["events"];
            all.queues.push_back(
                {{payload_of(name)->native, events.size() != 0 ? events.at(0).data() : nullptr,
                  events.size()},
                 value["first"].as<std::uint64_t>(),
                 value["recent"].as<std::uint64_t>(),
                 value["readers"].as<EventReaders>()});
        } else {
            locals.insert({value["order"].as<std::uint64_t>(),
                           {value["clock"].as<std::string>(), value["system"].as<std::string>(),
                            payload_of(name)->native, value["value"].data()}});
        }
    }
    if (stored) {
        sort_locals(*stored, locals);
    }
    writer.set_schedules(stored);
    writer.set_cursors(cursors);
}

} // namespace varve::detail::io

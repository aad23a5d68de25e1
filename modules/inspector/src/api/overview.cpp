// The routes about the program as a whole: its status, systems, components and memory.
#include <algorithm>
#include <utility>

#include <varve/state.hpp>

#include "numbers.hpp"
#include "reads.hpp"
#include "values.hpp"

namespace varve::detail::inspector {

namespace {

constexpr std::pair<std::string_view, MemoryUse MemoryReport::*> memory_parts[] = {
    {"entities", &MemoryReport::entities},   {"tables", &MemoryReport::tables},
    {"sparse", &MemoryReport::sparse},       {"stable", &MemoryReport::stable},
    {"links", &MemoryReport::links},         {"tracking", &MemoryReport::tracking},
    {"resources", &MemoryReport::resources}, {"queries", &MemoryReport::queries},
    {"commands", &MemoryReport::commands},   {"bookkeeping", &MemoryReport::bookkeeping},
    {"history", &MemoryReport::history},     {"scratch", &MemoryReport::scratch},
};

std::string_view storage_name(Storage storage) {
    constexpr std::string_view names[] = {"table", "interleaved", "sparse", "stable"};
    return names[static_cast<std::size_t>(storage)];
}

// How many entities own each component, by its index.
std::vector<std::size_t> count_owners(const StateReader& state) {
    std::vector<std::size_t> owners;
    for (const ComponentId id : state.component_ids()) {
        owners.resize(std::max<std::size_t>(owners.size(), id.index() + 1));
    }
    for (const StoredTable& table : state.tables()) {
        for (const ComponentId id : table.components) {
            owners[id.index()] += table.size;
        }
    }
    return owners;
}

void write_tables(Reading& reading, const StateReader& state, Json& json) {
    std::vector<std::pair<std::size_t, const StoredTable*>> tables;
    for (const StoredTable& table : state.tables()) {
        std::size_t bytes = sizeof(Entity);
        for (const ComponentId id : table.components) {
            bytes += state.type(id).size();
        }
        tables.emplace_back(bytes * table.size, &table);
    }
    std::ranges::sort(tables, std::greater());

    Pager pager = reading.pager();
    json.key("tables").list(tables, [&](const auto& entry) {
        if (!pager.take()) {
            return;
        }
        json.object([&] {
            json.key("components").list(entry.second->components, [&](ComponentId id) {
                json.text(state.info(id).name);
            });
            json.key("sparse").flag(entry.second->sparse);
            json.key("rows").count(entry.second->size);
            json.key("bytes").count(entry.first);
        });
    });
    json.key("more").flag(pager.has_more());
    json.key("total").count(tables.size());
}

} // namespace

void write_status(Reading& reading, Json& json) {
    const Frame& frame = reading.frame();
    const InspectorOptions& options = reading.options();
    json.key("title").text(options.title);
    json.key("serial").count(frame.serial);
    json.key("age").real(std::chrono::duration<double>(Clock::now() - frame.taken).count());
    json.key("tick").count(frame.tick);
    json.key("entities").count(frame.entities);
    json.key("read_only").flag(options.read_only);
    json.key("has_schedule").flag(options.schedule != nullptr);
    json.key("paused").flag(frame.paused);
    frame.snapshot ? json.key("problem").null() : json.key("problem").text(frame.problem);
    json.key("timeline").list(frame.timeline, [&](const Moment& held) { json.count(held.tick); });
    json.key("timeline_bytes").count(frame.timeline_bytes);
}

void write_systems(Reading& reading, Json& json) {
    const Frame& frame = reading.frame();
    const auto write_seconds = [&json](double seconds) { json.real(seconds); };
    json.key("threads").count(frame.threads);
    json.key("frame_times").list(frame.frame_times, write_seconds);
    json.key("systems").list(frame.systems, [&](const SystemReport& system) {
        json.object([&] {
            json.key("name").text(system.timing.name);
            json.key("phase").text(system.timing.phase);
            json.key("enabled").flag(system.enabled);
            json.key("runs").count(system.timing.runs);
            json.key("last").real(system.timing.last);
            json.key("mean").real(system.timing.mean);
            json.key("longest").real(system.timing.longest);
            json.key("samples").list(system.samples, write_seconds);
        });
    });
    json.key("spans").list(frame.spans, [&](const SystemSpan& span) {
        json.object([&] {
            json.key("system").count(span.system);
            json.key("thread").count(span.thread);
            json.key("begin").real(span.begin);
            json.key("end").real(span.end);
        });
    });
}

void write_components(Reading& reading, Json& json) {
    const Snapshot& snapshot = reading.snapshot();
    const StateReader state(snapshot);
    const std::vector<std::size_t> owners = count_owners(state);
    json.key("components").list(state.component_ids(), [&](ComponentId id) {
        const ComponentInfo info = state.info(id);
        const std::optional<Type> type = Type::from(info.schema);
        json.object([&] {
            json.key("name").text(info.name);
            json.key("size").count(info.size);
            json.key("storage").text(storage_name(info.storage));
            json.key("transient").flag(info.transient);
            json.key("entities").count(owners[id.index()]);
            json.key("pairs").count(snapshot.relations().count(id));
            type ? write_type(json.key("type"), *type) : json.key("type").null();
            json.key("numbers").list(numbers_of(snapshot, id),
                                     [&](const NumberField& field) { json.text(field.name); });
        });
    });
    json.key("computed").list(reading.options().computed_fields, [&](const ComputedField& field) {
        json.text(field.name);
    });
}

void write_memory(Reading& reading, Json& json) {
    const Frame& frame = reading.frame();
    json.key("used").count(frame.memory.used);
    json.key("reserved").count(frame.memory.reserved);
    json.key("parts").list(memory_parts, [&](const auto& part) {
        json.object([&] {
            json.key("name").text(part.first);
            json.key("used").count((frame.memory.*part.second).used);
            json.key("reserved").count((frame.memory.*part.second).reserved);
        });
    });
    write_tables(reading, StateReader(frame.snapshot ? reading.snapshot() : Snapshot()), json);
}

} // namespace varve::detail::inspector

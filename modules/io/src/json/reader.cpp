// The sections of a file, in the order that the loader needs them.
#include <algorithm>
#include <vector>

#include "json/expect.hpp"
#include "json/json.hpp"
#include "json/message.hpp"
#include "json/reading.hpp"
#include "json/scalar_reader.hpp"
#include "json/words.hpp"

namespace varve::detail::io {
namespace json {
namespace {

// About the part of a load that has passed once the text is parsed and the ids are known.
constexpr double parsing_share = 0.4;

struct Sections {
    Node types;
    Node components;
    Node entities;
    Node pairs;
    Node resources;
    Node free_ids;
    Node tables;
    Node sparse_order;
};

// A newer file may differ in all but these two keys.
std::uint32_t read_version(Node root) {
    const Node format = root.find("format");
    if (!format || format.kind() != Kind::string || format.text() != format_word) {
        refuse(Errc::corrupt, R"(it is not a Varve save: it is JSON without "format": "varve".)");
    }
    const Node node = expect_member(root, "version");
    const std::uint64_t version = read_integer(node, TypeKind::u64);
    if (version > format_version) {
        refuse(Errc::newer_format, "it is in version " + std::to_string(version) +
                                       " of the format, and this program reads up to version " +
                                       std::to_string(format_version) + ". Use a newer Varve.");
    }
    if (version == 0) {
        refuse_at(node, "versions start at 1.");
    }
    return static_cast<std::uint32_t>(version);
}

Sections find_sections(Node root) {
    const auto [format, version, types, components, entities, pairs, resources, free_ids, tables,
                sparse_order] =
        expect_keys(root, {"format", "version", "types", "components", "entities", "pairs",
                           "resources", "free_ids", "tables", "sparse_order"});
    return {types,
            components,
            entities,
            expect_object(pairs),
            expect_object(resources),
            free_ids,
            expect_array(tables),
            expect_object(sparse_order)};
}

void use_names(const Sections& sections, const Roster& roster, EntryReader& entries) {
    const auto use_keys = [&entries](Node object) {
        for (const Node member : object) {
            entries.use(member.key(), member);
        }
    };
    for (const Roster::Member& member : roster.members()) {
        use_keys(member.components);
    }
    use_keys(sections.pairs);
    use_keys(sections.resources);
    use_keys(sections.sparse_order);
    for (const Node table : sections.tables) {
        for (const Node name : expect_array(table)) {
            entries.use(expect_string(name), name);
        }
    }
}

std::size_t count_steps(const Sections& sections) {
    std::size_t steps = 2 * sections.entities.size();
    for (const Node list : sections.pairs) {
        steps += expect_array(list).size();
    }
    return steps;
}

void read_slots(Reading& reading) {
    reading.loader.reserve_slots(reading.roster.slots());
    reading.loader.write([&](StateWriter& writer) {
        for (const Entity id : reading.roster.free_ids()) {
            writer.bury(id);
        }
    });
}

void read_table_order(Reading& reading, Node section) {
    std::vector<std::vector<std::size_t>> tables;
    for (const Node table : section) {
        reading.loader.budget.charge(table.size() + 3, 2 * sizeof(std::size_t));
        std::vector<std::size_t>& entries = tables.emplace_back();
        for (const Node name : table) {
            entries.push_back(reading.entries.position(name.text()));
        }
        std::ranges::sort(entries);
        if (const auto twice = std::ranges::adjacent_find(entries); twice != entries.end()) {
            refuse_at(table,
                      quote(reading.loader.entry(*twice).name) + " is listed twice. Keep one.");
        }
    }
    blame(section, [&] { reading.loader.order_tables(tables); });
}

void read_resources(Reading& reading, Node section) {
    Loader& loader = reading.loader;
    for (const auto& member : reading.entries.sort(section)) {
        const std::size_t entry = member.first;
        const ValueArray value = reading.values.read_one(member.second, loader.reading_type(entry));
        blame(member.second, [&] { loader.set_resource(entry, value.data()); });
    }
    // Every load ends with this step, but only here can its refusal get a place.
    if (section) {
        blame(section, [&] { loader.put_schedules(); });
    }
}

void read_document(Node root, Loader& loader, const Progress& progress) {
    loader.report.version = read_version(root);
    const Sections sections = find_sections(root);
    EntryReader entries(sections.types, sections.components, loader);
    const Roster roster(sections.entities, sections.free_ids, loader.budget);
    use_names(sections, roster, entries);
    entries.bind();

    Reading reading{loader, entries, roster, ValueReader(loader.budget),
                    Meter(progress, count_steps(sections), parsing_share)};
    read_slots(reading);
    read_rows(reading, sections.sparse_order);
    if (sections.tables) {
        read_table_order(reading, sections.tables);
    }
    read_details(reading);
    read_pairs(reading, sections.pairs);
    read_resources(reading, sections.resources);
    reading.meter.finish();
}

} // namespace
} // namespace json

void read_json(std::span<const std::byte> text, Loader& loader, const Progress& progress) {
    const json::Document document(text, loader.budget);
    json::read_document(json::Node(document), loader, progress);
}

} // namespace varve::detail::io

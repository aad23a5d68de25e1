// What refers to entities that are already alive.
#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "json/expect.hpp"
#include "json/message.hpp"
#include "json/reading.hpp"

namespace varve::detail::io::json {
namespace {

constexpr std::uint64_t set_node_bytes = 64;

void read_children(Reading& reading) {
    const std::span<const Roster::Member> members = reading.roster.members();
    reading.loader.budget.charge(members.size(), sizeof(void*));
    std::vector<const Roster::Member*> parents(members.size());
    for (const Roster::Member& parent : members) {
        for (const Node link : expect_array(parent.node.find("children"))) {
            const std::size_t child = reading.roster.follow(link);
            if (const Roster::Member* const other = std::exchange(parents[child], &parent)) {
                refuse_at(link, to_string(members[child].id) + " is already a child of entities[" +
                                    std::to_string(other - members.data()) + "]. List it once.");
            }
            blame(link, [&] { reading.loader.attach(members[child].id, parent.id); });
        }
        reading.meter.advance();
    }
}

void read_entity_name(Reading& reading, Entity entity, Node name) {
    if (expect_string(name).empty()) {
        refuse_at(name, R"(a name cannot be empty. Leave out "name" for none.)");
    }
    blame(name, [&] { reading.loader.rename(entity, name.text()); });
}

void read_disabled(Reading& reading, const Roster::Member& member, Node list) {
    std::vector<std::string_view> names;
    for (const Node component : member.components) {
        names.push_back(component.key());
    }
    std::ranges::sort(names);
    std::set<std::string_view> seen;
    for (const Node node : expect_array(list)) {
        const std::string_view name = expect_string(node);
        if (!std::ranges::binary_search(names, name)) {
            refuse_at(node, "the entity has no component " + quote(name) + " to disable." +
                                suggest(name, names));
        }
        if (!seen.insert(name).second) {
            refuse_at(node, quote(name) + " is listed twice. Keep one.");
        }
        blame(node, [&] { reading.loader.disable(member.id, reading.entries.position(name)); });
    }
}

void read_relation(Reading& reading, std::size_t entry, Node list) {
    Loader& loader = reading.loader;
    const Type& type = loader.reading_type(entry);
    const bool is_symmetric = loader.entry(entry).relation.value_or(RelationOptions{}).symmetric;
    loader.budget.charge(list.size(), set_node_bytes);
    std::set<std::pair<Entity, Entity>> seen;
    for (const Node pair : list) {
        const auto [from, to, text] =
            expect_keys(pair, {"source", "target", "value"}, is_fieldless(type) ? 2 : 3);
        const Entity source = reading.roster.members()[reading.roster.follow(from)].id;
        const Entity target = reading.roster.members()[reading.roster.follow(to)].id;
        const bool is_turned = is_symmetric && target < source;
        if (!seen.emplace(is_turned ? target : source, is_turned ? source : target).second) {
            refuse_at(pair, "the pair of " + to_string(source) + " and " + to_string(target) +
                                " is listed twice. Keep one.");
        }
        const std::optional<ValueArray> value =
            text ? std::optional(reading.values.read_one(text, type)) : std::nullopt;
        blame(pair, [&] { loader.relate(source, entry, target, value ? value->data() : nullptr); });
        reading.meter.advance();
    }
}

} // namespace

// Names come after parents, since roots may not share one.
void read_details(Reading& reading) {
    read_children(reading);
    for (const Roster::Member& member : reading.roster.members()) {
        if (const Node name = member.node.find("name")) {
            read_entity_name(reading, member.id, name);
        }
        if (const Node disabled = member.node.find("disabled")) {
            read_disabled(reading, member, disabled);
        }
    }
}

void read_pairs(Reading& reading, Node section) {
    for (const auto& [entry, list] : reading.entries.sort(section)) {
        read_relation(reading, entry, list);
    }
}

} // namespace varve::detail::io::json

// One entity in full, and the resources.
#include <varve/scan.hpp>

#include "reads.hpp"
#include "values.hpp"

namespace varve::detail::inspector {

namespace {

constexpr std::size_t max_links = 50; // For each relation and direction.
constexpr std::size_t max_path_depth = 256;

bool is_deep(const Snapshot& snapshot, Entity entity) {
    for (std::size_t depth = 0; entity && depth != max_path_depth; ++depth) {
        entity = snapshot.hierarchy().parent(entity);
    }
    return static_cast<bool>(entity);
}

void write_entity_components(Json& json, const Snapshot& snapshot, Entity entity) {
    json.list(snapshot.component_ids(), [&](ComponentId id) {
        if (!snapshot.has(entity, id)) {
            return;
        }
        const ComponentInfo info = snapshot.info(id);
        json.object([&] {
            json.key("name").text(info.name);
            json.key("enabled").flag(snapshot.enabled(entity, id));
            json.key("shared").flag(!snapshot.owns(entity, id));
            write_value_members(json, info.schema, snapshot.try_get(entity, id));
        });
    });
}

enum class End : std::uint8_t { targets, sources };

void write_links(Json& json, const Snapshot& snapshot, Entity entity, End end) {
    const RelationsView relations = snapshot.relations();
    json.list(StateReader(snapshot).relation_ids(), [&](ComponentId relation) {
        const EntityRange others = end == End::targets ? relations.targets(entity, relation)
                                                       : relations.sources(entity, relation);
        if (others.empty()) {
            return;
        }
        const ComponentInfo info = snapshot.info(relation);
        const auto write_other = [&](Entity other) {
            write_label_members(json, snapshot, other);
            write_value_members(json, info.schema,
                                end == End::targets ? relations.try_get(entity, relation, other)
                                                    : relations.try_get(other, relation, entity));
        };
        json.object([&] {
            json.key("relation").text(info.name);
            json.key("total").count(others.size());
            json.key("entities").array([&] {
                auto other = others.begin();
                for (std::size_t left = max_links; left != 0 && other != others.end(); --left) {
                    json.object([&] { write_other(*other++); });
                }
            });
        });
    });
}

} // namespace

void write_entity(Reading& reading, Json& json) {
    const Snapshot& snapshot = reading.snapshot();
    const Entity entity = reading.entity("entity");
    if (!snapshot.alive(entity)) {
        refuse_missing("entity " + to_string(entity) + " is not alive.");
    }
    write_label_members(json, snapshot, entity);
    is_deep(snapshot, entity) ? json.key("path").null()
                              : json.key("path").text(snapshot.names().path(entity));
    write_label(json.key("parent"), snapshot, snapshot.hierarchy().parent(entity));
    write_label(json.key("prefab"), snapshot, snapshot.prefabs().prefab_of(entity));
    json.key("children").count(snapshot.hierarchy().children(entity).size());
    write_entity_components(json.key("components"), snapshot, entity);
    write_links(json.key("targets"), snapshot, entity, End::targets);
    write_links(json.key("sources"), snapshot, entity, End::sources);
}

void write_resources(Reading& reading, Json& json) {
    json.key("resources").list(resources_of(reading.snapshot()), [&](const StoredResource& stored) {
        const std::optional<Type> type = Type::from(stored.type.schema());
        json.object([&] {
            json.key("name").text(stored.name);
            json.key("size").count(stored.type.size());
            type ? write_type(json.key("type"), *type) : json.key("type").null();
            write_value_members(json, stored.type.schema(), stored.value);
        });
    });
}

} // namespace varve::detail::inspector

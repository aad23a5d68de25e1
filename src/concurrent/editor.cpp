// The verbs by component id, for a SharedWorld and a transaction alike.
#include <varve/detail/editor.hpp>

#include <vector>

#include "type/description.hpp"

namespace varve::detail {

void Editor::put_copy(Entity entity, ComponentId id, const void* value, Put mode) {
    const TypeInfo& type = origin_of(id);
    put(entity, type, mode == Put::add ? source_for(type, nullptr) : copy_source(type, value),
        mode);
}

void Editor::spawn_copies(std::span<Entity> ids, std::span<const ComponentValue> values) {
    std::vector<Part> parts;
    for (const ComponentValue& value : values) {
        const TypeInfo& type = origin_of(value.id);
        parts.push_back({&type, source_for(type, value.value)});
    }
    spawn_batch(ids, parts);
}

void Editor::spawn_copies(std::span<Entity> ids, std::span<const ComponentColumn> columns) {
    std::vector<Part> parts;
    for (const ComponentColumn& column : columns) {
        parts.push_back(column_part(origin_of(column.id), column));
    }
    spawn_batch(ids, parts);
}

void Editor::set_copies(std::span<const Entity> ids, const ComponentColumn& column) {
    set_batch(ids, column_part(origin_of(column.id), column));
}

} // namespace varve::detail

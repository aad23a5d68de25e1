// What the core does with the schemas of types.
#pragma once

#include <utility>

#include <varve/detail/type_info.hpp>

namespace varve::detail {

// Keeps a schema alive, if there is one.
class RetainedSchema {
public:
    RetainedSchema() noexcept = default;
    explicit RetainedSchema(const Schema* schema) noexcept : schema_(schema) {
        if (schema_ != nullptr) {
            schema_->retain();
        }
    }
    RetainedSchema(const RetainedSchema& other) noexcept : RetainedSchema(other.schema_) {}

    RetainedSchema& operator=(RetainedSchema other) noexcept {
        std::swap(schema_, other.schema_);
        return *this;
    }

    ~RetainedSchema() {
        if (schema_ != nullptr) {
            schema_->release();
        }
    }

    [[nodiscard]] const Schema* get() const noexcept { return schema_; }

private:
    const Schema* schema_ = nullptr;
};

inline bool has_declared_entities(const TypeInfo& type) {
    const Schema* const schema = type.size != 0 ? schema_of(type) : nullptr;
    return schema != nullptr && schema->has_entities();
}

// Replaces each declared Entity in the value with `map(Entity)`.
template <class Map>
void map_declared_entities(const TypeInfo& type, void* value, Map map) {
    if (has_declared_entities(type)) {
        schema_of(type)->map_entities(value, &map, [](void* closure, Entity entity) -> Entity {
            return (*static_cast<Map*>(closure))(entity);
        });
    }
}

} // namespace varve::detail

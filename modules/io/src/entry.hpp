#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <varve/reflect.hpp>

namespace varve::detail::io {

// What a file says of one component, relation or resource. All else refers to it by its position.
struct Entry {
    std::string name;
    Type type; // A tag is a struct without fields.
    Storage storage = Storage::table;
    OnInstantiate on_instantiate = OnInstantiate::copy;
    std::optional<RelationOptions> relation{};
};

// A file has no bytes for such a value.
inline bool is_fieldless(const Type& type) noexcept {
    return type.kind() == TypeKind::structure && type.fields().empty();
}

// The portable forms of the entries' types and of all within them but scalars, each once and after
// its parts.
std::vector<Type> list_types(std::span<const Entry* const> entries);

} // namespace varve::detail::io

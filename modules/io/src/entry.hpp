#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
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

inline bool is_reserved_name(std::string_view name) noexcept {
    return name.starts_with("varve.");
}

// The entry of a type with default options. Empty if it cannot be saved.
std::optional<Entry> entry_of(ValueType type);

// That of a component. An undeclared tag has one only if it has been given a name.
std::optional<Entry> entry_of(ValueType type, const ComponentInfo& info, bool is_named);

// `role` is such as "the component".
[[noreturn]] void refuse_undeclared(std::string_view role, std::string_view name,
                                    std::string_view other_way);

// The program's declared type of this name or former name. Refuses if it has several.
std::optional<Type> find_declared(std::string_view name);

// Refuses a name that is not UTF-8 of an allowed length.
void check_entry_name(const Entry& entry);

// The portable forms of the entries' types and of all within them but scalars, each once and after
// its parts.
std::vector<Type> list_types(std::span<const Entry* const> entries);

} // namespace varve::detail::io

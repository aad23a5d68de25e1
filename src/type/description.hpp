// Checks on what users say about a type, and on what they ask of it by id.
#pragma once

#include <string_view>

#include <varve/component.hpp>
#include <varve/detail/source.hpp>
#include <varve/detail/type_info.hpp>

namespace varve::detail {

// Throws unless the description is complete and consistent. The result views `info`'s name.
TypeInfo describe(const ComponentInfo& info);

// Throws unless a component of this type can have this name and storage.
void check_options(const TypeInfo& type, std::string_view name, Storage storage);

// Throws unless the options for instances suit the type.
void check_instantiation(const TypeInfo& type, const ComponentOptions& options);

bool same_description(const TypeInfo& left, const TypeInfo& right) noexcept;

// Whether two constants at different addresses stand for one C++ type, seen from two binaries.
// Throws if they share a name across binaries but not a layout.
bool same_across_binaries(const TypeInfo& left, const TypeInfo& right);

// Whether two constants stand for one type, in one binary or in two.
inline bool same_type(const TypeInfo& left, const TypeInfo& right) {
    return &left == &right || (left.hash == right.hash && same_across_binaries(left, right));
}

// Whether the type is one of Varve's own, in whichever binary and under whichever name.
template <class T>
bool is_built_in(const TypeInfo& type) noexcept {
    return type.hash == type_info<T>.hash && type.module != nullptr;
}

inline bool is_prefab_tag(const TypeInfo& type) noexcept {
    return is_built_in<Prefab>(type);
}

// A source that copies `value`, or makes default values if it is null. Throws if the type cannot.
Source source_for(const TypeInfo& type, const void* value);

// As `source_for`, where a value must be given.
Source copy_source(const TypeInfo& type, const void* value);

Part column_part(const TypeInfo& type, const ComponentColumn& column);

[[noreturn]] void fail_foreign_id(ComponentId id);
[[noreturn]] void fail_shared_name(std::string_view name);

} // namespace varve::detail

// Reduces a C++ type to a constant that compiled code can work with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>

#include <varve/component.hpp>
#include <varve/detail/compiler.hpp>
#include <varve/detail/padding.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

struct ComponentAccess;

struct TypeInfo {
    std::uint64_t hash = 0; // Of the name, so that it agrees between shared libraries.
    std::string_view name;
    std::size_t size = 0; // Zero for a tag, of which no object is ever made.
    std::size_t alignment = 1;
    Lifecycle lifecycle;
    Padding padding{};
    bool default_constructible = true;
    bool copyable = true;
    bool movable = true;
    bool adopted = false;
    const void* module = nullptr;          // Which binary this constant is in.
    ComponentAccess* described = nullptr;  // Set for a type that was described at run time.
    const Schema* schema = nullptr;        // Such a type's.
    const Schema& (*declared)() = nullptr; // A C++ type's.
};

inline const Schema* schema_of(const TypeInfo& type) {
    return type.declared != nullptr ? &type.declared() : type.schema;
}

VARVE_MODULE_LOCAL inline char this_module = 0;

constexpr std::uint64_t hash_name(std::string_view name) noexcept {
    std::uint64_t hash = 0xcbf29ce484222325U;
    for (const char letter : name) {
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
    }
    return hash ^ (hash >> 29U);
}

// g++ leaves the function's own namespace out of a type's name, so this one has no types.
namespace spelling {

template <class T>
constexpr auto signature_with() noexcept {
    return VARVE_FUNCTION_SIGNATURE;
}

} // namespace spelling

using spelling::signature_with;

// Where a type's name sits in a signature is learnt from a type whose name is known.
inline constexpr std::size_t name_start = signature_with<double>().rfind("double");
inline constexpr std::size_t name_padding = signature_with<double>().size() - 6;
static_assert(name_start != std::string_view::npos,
              "this compiler leaves template arguments out of the names of functions");

template <class T>
inline constexpr std::string_view type_name{signature_with<T>().data() + name_start,
                                            signature_with<T>().size() - name_padding};

template <class T>
constexpr bool is_standard_container() noexcept {
    if constexpr (
        requires(T& range) { range.begin() != range.end(); } ||
        requires { typename T::container_type; }) {
        return type_name<T>.starts_with("std::") || type_name<T>.starts_with("class std::");
    } else {
        return false;
    }
}

template <class T>
inline constexpr bool is_tag = std::is_empty_v<T>;

// Values that can be copied, moved and dropped as bytes.
template <class T>
inline constexpr bool is_plain =
    std::is_trivially_copyable_v<T> && std::is_trivially_move_constructible_v<T>;

template <class T>
concept HasHashFunction =
    requires(const T& value) { static_cast<std::uint64_t>(varve_hash(value)); };

template <class T>
concept IsDeclared = requires { varve_declaration(Declared<T>{}); };

template <class T>
struct Operations {
    static std::uint64_t hash(const void* value, void* /*context*/) {
        return static_cast<std::uint64_t>(varve_hash(*static_cast<const T*>(value)));
    }

    static void construct(void* to, void* /*context*/) { ::new (to) T(); }

    static void copy(void* to, const void* from, void* /*context*/) {
        ::new (to) T(*static_cast<const T*>(from));
    }

    static void relocate(void* to, void* from, void* context) noexcept {
        ::new (to) T(static_cast<T&&>(*static_cast<T*>(from)));
        destroy(from, context);
    }

    static void destroy(void* value, void* /*context*/) noexcept { static_cast<T*>(value)->~T(); }
};

template <class T>
constexpr TypeInfo describe_type() noexcept {
    TypeInfo info;
    info.name = type_name<T>;
    if constexpr (IsDeclared<T>) {
        const Declaration declaration = varve_declaration(Declared<T>{});
        info.name = declaration.name;
        info.declared = declaration.schema;
    }
    info.hash = hash_name(info.name);
    info.alignment = alignof(T);
    info.module = &this_module;
    if constexpr (!is_tag<T>) {
        info.size = sizeof(T);
        info.default_constructible = std::is_default_constructible_v<T>;
        info.copyable = copyable<T>;
        info.movable = std::is_move_constructible_v<T>;
        if constexpr (std::is_default_constructible_v<T>) {
            info.lifecycle.construct = &Operations<T>::construct;
        }
        if constexpr (!is_plain<T> && copyable<T>) {
            info.lifecycle.copy = &Operations<T>::copy;
        }
        if constexpr (!is_plain<T> && std::is_move_constructible_v<T>) {
            info.lifecycle.relocate = &Operations<T>::relocate;
        }
        if constexpr (HasHashFunction<T>) {
            info.lifecycle.hash = &Operations<T>::hash;
        } else {
            info.padding = padding_of<T>();
        }
        if constexpr (!std::is_trivially_destructible_v<T>) {
            info.lifecycle.destroy = &Operations<T>::destroy;
        }
    }
    return info;
}

// Its address identifies `T` within one binary.
template <class T>
inline constexpr TypeInfo type_info = describe_type<T>();

// Closures are stored but never copied, so they need less than a component's description.
template <class F>
inline constexpr TypeInfo closure_info{.name = {},
                                       .size = sizeof(F),
                                       .alignment = alignof(F),
                                       .lifecycle = {.destroy = &Operations<F>::destroy}};

template <class T>
inline constexpr bool is_archetype = false;

template <class T>
inline constexpr bool is_term = false;

template <class T>
constexpr bool check_component() noexcept {
    static_assert(!std::is_pointer_v<T> && !std::is_array_v<T>,
                  "a pointer or an array cannot be a component: wrap it in a struct");
    static_assert(std::is_pointer_v<T> || std::is_array_v<T> || std::is_class_v<T> ||
                      std::is_union_v<T> || std::is_enum_v<T>,
                  "a component must be a class or an enum: wrap the value in a struct");
    static_assert(!is_standard_container<T>(),
                  "a standard container cannot be a component: wrap it in a struct, or use "
                  "spawn_columns or set_batch if it holds one value for each entity");
    static_assert(!is_one_of<T, Entity, ComponentId, ComponentValue, ComponentColumn>,
                  "Varve's own id types cannot be components: wrap the id in a struct");
    static_assert(
        !is_term<T>,
        "a query term is not a component: terms cannot be nested or const, so give each one "
        "to the query directly");
    static_assert(!is_archetype<T>,
                  "an Archetype is a list of components, not a component: use it with "
                  "spawn_batch, spawn_columns, allocate or With");
    return true;
}

// The description of `T`, once it has been checked as a component.
template <class T>
VARVE_INLINE constexpr const TypeInfo& component_type() noexcept {
    static_assert(check_component<std::remove_cvref_t<T>>());
    return type_info<std::remove_cvref_t<T>>;
}

} // namespace varve::detail

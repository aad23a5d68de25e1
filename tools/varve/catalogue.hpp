#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <varve/reflect.hpp>
#include <varve/state.hpp>

namespace varve::command {

/// The types that a state uses. It lasts as long as the reader.
struct Catalogue {
    struct Item {
        std::string_view name;
        Type type;
        ComponentId id{};            ///< Null for a resource.
        std::size_t count = 0;       ///< Of the entities that own it, or of its pairs.
        const void* value = nullptr; ///< A resource's.
    };

    explicit Catalogue(const StateReader& state);

    /// Each is sorted by name.
    std::vector<Item> components;
    std::vector<Item> relations;
    std::vector<Item> resources;

    /// The structs, enums and bitmasks within those, each once.
    [[nodiscard]] std::vector<Type> nested_types() const;
};

/// A struct without fields.
[[nodiscard]] bool is_tag(const Type& type) noexcept;

/// Whether a save made the resource up, to hold the state of a schedule.
[[nodiscard]] bool is_generated(std::string_view resource) noexcept;

} // namespace varve::command

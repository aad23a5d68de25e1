// Which of the program's types a file's entries go to.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <varve/history.hpp>

#include "entry.hpp"

namespace varve::detail::io {

struct Binding {
    enum class Role : std::uint8_t {
        component, // Or a relation, or a resource.
        schedule,  // A part of the schedules' state.
        transient, // Its values are dropped.
    };

    Entry saved;
    Type type; // In memory.
    Role role = Role::component;
    std::optional<ValueType> native{};
    std::string name{};   // The component's. Empty leaves it the one that its type has.
    ComponentInfo info{}; // How to register it, but for the name.
    ComponentId in_model{};
    ComponentId id{}; // Null until it is needed.
    bool is_defined = false;
    std::uint64_t index_bytes = 0; // What has been charged for finding it by entity.

    [[nodiscard]] bool is_converted() const noexcept { return type.portable() != saved.type; }
};

// Refuses an entry that the program cannot take, and two that would go to one type.
std::vector<Binding> bind_entries(const World& model, std::vector<Entry> entries);

// Empty if the program has no type of this name, which is then one to adopt.
std::optional<Binding> find_binding(const World& model, const Entry& saved);

} // namespace varve::detail::io

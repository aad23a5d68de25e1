// Which of the program's types a file's entries go to.
#pragma once

#include <map>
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
    std::string name{};   // The one to register it under, unless that is its C++ type's own.
    ComponentInfo info{}; // Its other options.
    ComponentId id{};     // Null until it is registered, and if it is transient.
    bool is_defined = false;
    std::uint64_t index_bytes = 0; // What has been charged for finding it by entity.

    [[nodiscard]] bool is_converted() const noexcept { return type.portable() != saved.type; }
};

// It registers nothing.
class Binder {
public:
    // `components` are all that the world has. Both must outlive it.
    Binder(const World& world, const std::vector<ComponentId>& components) noexcept
        : world_(world), components_(components) {}

    // Refuses an entry that the program cannot take, and two that would go to one type.
    [[nodiscard]] std::vector<Binding> bind(std::vector<Entry> entries) const;

    [[nodiscard]] std::optional<Entry> known_entry(std::string_view name) const;

    // The name of the world's component that one of this name goes to, or else the same name.
    [[nodiscard]] std::string present_name(const std::string& saved) const;

private:
    // Empty if the program has no type of this name, which is then one to adopt.
    [[nodiscard]] std::optional<Binding> find(const Entry& saved) const;
    [[nodiscard]] ComponentId find_by_former_name(const std::string& name) const;

    const World& world_;
    const std::vector<ComponentId>& components_;
    mutable std::optional<std::map<std::string, ComponentId>> by_former_name_;
};

} // namespace varve::detail::io

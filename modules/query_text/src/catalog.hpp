// What the language calls an entity is an entity or a component in Varve, or both: an entity
// stands for the component whose name is its path. This is where the two meet.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "subject.hpp"

namespace varve::detail::query_text {

// Something that can be used as a component or a relation.
struct Kind {
    enum class Role : std::uint8_t {
        ordinary,
        child_of,
        is_a,
        prefab,
        disabled,
        slot_of, // From a prefab's part to the prefab: `HasSlot` backwards.
        slot,    // That part as a relation, from each instance to its own copy.
        bookkeeping,
    };

    std::string name;
    Role role = Role::ordinary;
    ComponentId id{}; // Null for `ChildOf`, and for what the world has not registered.
    std::size_t size = 0;
    const Schema* schema = nullptr;
    bool is_shared = false;
    const void* resource = nullptr;
    mutable std::optional<Entity> entity{}; // Once `Catalog::value_of` has looked for it.

    [[nodiscard]] bool is_about_slots() const noexcept {
        return role == Role::slot_of || role == Role::slot;
    }
};

// What a name or a variable stands for. One that has an entity is known by that alone.
struct Value {
    Entity entity{};
    const Kind* kind = nullptr;

    explicit operator bool() const noexcept { return entity || kind != nullptr; }

    bool operator==(const Value& other) const noexcept {
        return entity == other.entity && (entity || kind == other.kind);
    }
};

// Entities that are linked tend to have nearby slots, and so get nearby buckets.
struct HashSlot {
    std::size_t operator()(Entity entity) const noexcept { return entity.index(); }
};

template <class T>
using EntityMap = std::unordered_map<Entity, T, HashSlot>;
using EntitySet = std::unordered_set<Entity, HashSlot>;

struct HashValue {
    std::size_t operator()(const Value& value) const noexcept {
        return value.entity ? value.entity.index() : std::hash<const Kind*>()(value.kind);
    }
};

// The kinds that one run has met, each made once.
class Catalog {
public:
    explicit Catalog(const Subject& state);

    // Nothing if the name is unknown. It throws for a name that several C++ types have.
    Value find(std::string_view name);

    // Null unless a registered component, or a resource, has this name.
    const Kind* find_kind(std::string_view name);

    const Kind& kind_of(ComponentId id);

    // Null for an entity that nothing has as a component or a relation.
    const Kind* kind_of(Value value);

    // The value as a relation, if it is a slot of a prefab. Otherwise null.
    const Kind* as_slot(Value value);

    Value value_of(const Kind& kind) const;

    // Whether the value's entity has a tag such as "flecs.core.Transitive".
    [[nodiscard]] bool has_trait(Value value, std::string_view tag) const;

    // `ChildOf`, and each component that has pairs.
    const std::vector<const Kind*>& relations();

    // The known name that is nearest, or empty.
    std::string suggest(std::string_view name);

    [[nodiscard]] const Kind& child_of() const noexcept { return kinds_[0]; }
    [[nodiscard]] const Kind& is_a() const noexcept { return kinds_[1]; }
    [[nodiscard]] const Kind& prefab() const noexcept { return kinds_[2]; }
    [[nodiscard]] const Kind& disabled() const noexcept { return kinds_[3]; }
    [[nodiscard]] const Kind& slot_of() const noexcept { return kinds_[4]; }

    const Subject& subject;

private:
    const Kind& unregistered(std::string_view name);
    const Kind* find_builtin(std::string_view name);
    [[nodiscard]] Entity find_entity(std::string_view path) const;

    std::deque<Kind> kinds_;
    std::vector<StoredResource> resources_;
    std::unordered_map<ComponentId, const Kind*> by_id_;
    // By the last name in their path, as finding an entity's whole path takes a step a parent.
    std::optional<std::unordered_multimap<std::string, ComponentId>> by_last_name_;
    std::vector<const Kind*> relations_;
};

} // namespace varve::detail::query_text

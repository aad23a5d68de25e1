// What a world should hold, in the simplest containers that can say so.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "model/components.hpp"

namespace varve::model {

using Tick = std::uint64_t;

struct Value {
    int number = 0;
    bool enabled = true;
    Tick added = 0;
    Tick changed = 0;
    /// Where a stable value was first seen.
    const void* address = nullptr;
};

struct Being {
    Entity id;
    PerKind<std::optional<Value>> values{};

    [[nodiscard]] bool shows(Kind kind) const { return values[kind] && values[kind]->enabled; }
};

/// One component of a new entity.
struct Part {
    Kind kind{};
    int number = 0;
    bool enabled = true;
};

/// One term of a query.
struct Condition {
    Kind kind{};
    Use use = Use::read;
    std::uint8_t clause = 0;

    [[nodiscard]] bool passes() const { return use <= Use::optional_write; }
    [[nodiscard]] bool writes() const { return use == Use::write || use == Use::optional_write; }
    [[nodiscard]] bool tracks() const { return use == Use::changed || use == Use::added; }
};

/// `since` is when the query's last complete run began, or 0 before the first.
bool matches(const Being& being, std::span<const Condition> terms, Tick since);

/// The verbs that change a component need a live entity, and all but `set`, `add` and `remove`
/// need the component too.
struct Model {
    /// Takes note of an id that the world handed out, which must be new and in the lowest free
    /// slot.
    void issue(Entity id);
    /// Frees the slot of an id that has died or will never live.
    void release(Entity id);

    void spawn(Entity id, std::span<const Part> parts);
    bool destroy(Entity id);

    void set(Entity id, Kind kind, int number);
    void add(Entity id, Kind kind);
    void assign(Entity id, Kind kind, int number);
    bool remove(Entity id, Kind kind);
    std::size_t clear(Kind kind);

    /// Null for a dead entity or an absent component.
    Being* find(Entity id);
    Value* find(Entity id, Kind kind);

    /// The error of a verb that needs the entity, or the component too.
    std::optional<Errc> error_without(Entity id);
    std::optional<Errc> error_without(Entity id, Kind kind);

    std::map<std::uint32_t, Being> beings;  // By slot.
    std::map<std::uint32_t, Entity> newest; // The last id issued for each slot.
    std::set<std::uint32_t> free_slots;

    std::vector<Entity> dead;
    PerKind<std::optional<int>> resources{};
    Tick now = 0;
};

} // namespace varve::model

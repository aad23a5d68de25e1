// What a world should hold, in the simplest containers that can say so.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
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
    /// Whether the number was last written through a reference, which no observer hears of.
    bool unannounced = false;
};

/// A pair, as one of its ends lists it. Only the source keeps the number.
struct Pair {
    Kind relation{};
    Entity other;
    int number = 0;
    bool unannounced = false;
};

struct Being {
    Entity id;
    PerKind<std::optional<Value>> values{};

    Entity parent{};
    std::vector<Entity> children{};
    std::string name{};
    /// Oldest first. The source of a symmetric pair is the end in the lower slot.
    std::vector<Pair> targets{};
    std::vector<Pair> sources{};

    [[nodiscard]] bool shows(Kind kind) const { return values[kind] && values[kind]->enabled; }
    [[nodiscard]] bool has_pairs() const { return !targets.empty() || !sources.empty(); }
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
    Entity target{};

    [[nodiscard]] bool passes() const { return use <= Use::from_parent; }
    [[nodiscard]] bool is_pair() const { return use == Use::related || use == Use::unrelated; }
    [[nodiscard]] bool writes() const { return use == Use::write || use == Use::optional_write; }
    [[nodiscard]] bool tracks() const { return use == Use::changed || use == Use::added; }
};

/// The options that change what a verb means.
struct Rules {
    std::optional<Kind> shared;
    std::optional<Kind> skipped;
    PerKind<RelationOptions> relations{};

    [[nodiscard]] OnInstantiate passing(Kind kind) const {
        return kind == shared    ? OnInstantiate::share
               : kind == skipped ? OnInstantiate::skip
                                 : OnInstantiate::copy;
    }

    [[nodiscard]] RelationOptions options(Kind relation) const {
        return relation < is_a ? relations[relation]
                               : RelationOptions{.transitive = relation == is_a};
    }
};

/// What a verb of the model throws where the world's must. It may have done half its work.
struct Refusal {
    Errc code;
};

/// The verbs that change a component need a live entity, and all but `set`, `add` and `remove`
/// need the component too.
struct Model {
    /// Takes note of an id that the world handed out, which must be new and in the lowest free
    /// slot.
    void issue(Entity id);
    /// Frees the slot of an id that has died or will never live.
    void release(Entity id);
    /// Issues the id that the world must hand out next.
    Entity issue_next();

    void spawn(Entity id, std::span<const Part> parts);
    /// Those of `ids` that are alive, and all that die with them. It may refuse.
    [[nodiscard]] std::set<Entity> doomed_with(std::span<const Entity> ids) const;
    /// Returns how many died.
    std::size_t destroy(std::span<const Entity> ids);

    void set(Entity id, Kind kind, int number);
    void add(Entity id, Kind kind);
    void assign(Entity id, Kind kind, int number);
    /// As `assign`, through a reference.
    void write(Entity id, Kind kind, int number);
    bool remove(Entity id, Kind kind);
    std::size_t clear(Kind kind);

    /// Null for a dead entity or an absent component.
    Being* find(Entity id);
    [[nodiscard]] const Being* find(Entity id) const;
    Value* find(Entity id, Kind kind);

    /// Refuses a dead entity.
    Being& at(Entity id);
    [[nodiscard]] const Being& at(Entity id) const;

    /// The error of a verb that needs the entity, or the component too.
    std::optional<Errc> error_without(Entity id);
    std::optional<Errc> error_without(Entity id, Kind kind);

    Rules rules;
    std::map<std::uint32_t, Being> beings;  // By slot.
    std::map<std::uint32_t, Entity> newest; // The last id issued for each slot.
    std::set<std::uint32_t> free_slots;

    std::vector<Entity> dead;
    /// While a buffer is played, what it has so far said to destroy.
    std::set<Entity> condemned;
    PerKind<std::optional<int>> resources{};
    Tick now = 0;
};

} // namespace varve::model

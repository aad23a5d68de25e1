#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "model/dice.hpp"
#include "model/model.hpp"
#include "model/require.hpp"

namespace varve::model {

/// What the two worlds of a case have in common.
struct Setup {
    PerKind<Storage> storage{};
    /// The size of the largest batch.
    std::size_t scale = 0;
    /// Whether `Unique` is left out of history. If not, a value of it prevents snapshots.
    bool transient = false;
    /// Whether the operations that make links are tried. The rest of the cases keep to the paths of
    /// a world that has none.
    bool linked = false;
    /// Whether one of the worlds has observers.
    bool observed = false;
    Rules rules{};

    [[nodiscard]] bool is_transient(Kind kind) const { return transient && kind == unique; }
    [[nodiscard]] bool has_default_options(Kind kind) const;

    /// Registers the component, and defines it as a relation, with its options.
    ComponentId introduce(World& world, Kind kind) const;
};

/// A component, and whether a call names it by id or by type.
struct Route {
    Kind kind{};
    bool by_id = false;
};

std::string to_string(Route route);

/// One world, and the model that follows it step by step.
class Trial {
public:
    Trial(const Setup& shared, const WorldOptions& options);

    /// Registers the component if need be.
    ComponentId id(Kind kind);

    /// The state that one file of operations keeps for itself. It is destroyed after the world.
    template <class State>
    State& state() {
        std::any& slot = states_[typeid(State)];
        return slot.has_value() ? std::any_cast<State&>(slot) : slot.emplace<State>();
    }

    /// Adds a line to the story that a failure prints.
    template <class... Args>
    void note(const Args&... args) {
        story += words(args...);
        story += '\n';
    }

    void issue(std::span<const Entity> ids);
    void transcribe(std::uint64_t hash) { transcript.push_back(Entity::from_bits(hash)); }

    /// Makes `change` to the model and `call` to the world, which must throw and keep its hash if
    /// the model refuses. True if they went ahead.
    bool foresee(const std::function<void(Model&)>& change, const std::function<void()>& call);

    /// Null if there is none.
    Entity pick_live(Dice& dice);
    /// Usually alive, but also stale, null, made up or held by a command buffer.
    Entity pick_id(Dice& dice);
    /// As `pick_id`, but mostly one of a few entities or their neighbours, so that links meet.
    Entity pick_linked(Dice& dice);
    /// A few of those, or a batch.
    std::vector<Entity> pick_linked_batch(Dice& dice);
    /// Live ids, scattered or in runs, in any order and sometimes repeated.
    std::vector<Entity> pick_live_batch(Dice& dice);
    /// The same, with some ids that are not alive.
    std::vector<Entity> pick_batch(Dice& dice);
    std::size_t pick_size(Dice& dice) const;
    /// As `pick_kind`, with a bias for the one that prefabs share.
    Kind pick_kind_or_shared(Dice& dice) const;
    /// Usually a component that the entity has.
    Route pick_route(Dice& dice, Entity owner);

private:
    std::map<std::type_index, std::any> states_;
    std::array<ComponentId, has_slot + 1> ids_{};

public:
    const Setup setup;
    World world;
    Model model;

    /// The entity that an iteration is visiting, which picks favour.
    Entity focus;
    /// Ids as they were issued and visited, and hashes. Both worlds of a case must give the same
    /// list.
    std::vector<Entity> transcript;
    std::string story;
};

Kind pick_kind(Dice& dice);
Kind pick_relation(Dice& dice);
Route pick_route(Dice& dice, Kind kind);

/// Keeps a batch of large values small.
std::size_t affordable(Kind kind, std::size_t count);

} // namespace varve::model

// The world as a script sees it while it runs. All changes stay here, and reads fall through to the
// world, so a script that fails has touched nothing. `commit` then makes them in one step.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory_resource>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <varve/commands.hpp>

#include "draft/crowd.hpp"
#include "draft/ledger.hpp"
#include "draft/tree.hpp"

namespace varve::detail::script {

using ComponentNumber = std::uint32_t;

// A component, tag or relation, which the world may not have yet.
struct DraftComponent {
    [[nodiscard]] bool has_value() const noexcept {
        return shape != nullptr &&
               (shape->is_opaque || !shape->is(TypeKind::structure) || !shape->members.empty());
    }

    std::string name;
    NodeId node = none;               // The entity that stands for it, if any.
    const Shape* shape = nullptr;     // Null for a plain tag.
    const void* initial = nullptr;    // A template's defaults.
    const Definition* runs = nullptr; // The template that setting it runs.
    ComponentId id;                   // The world's, if that is still right for it.
    ComponentId replaces;             // The world's, if it is not.
    Role role = Role::ordinary;
    Storage storage = Storage::table;
    OnInstantiate on_instantiate = OnInstantiate::copy;
    RelationOptions options;
    bool is_programs = false; // The program has described it, so a script cannot change it.
    bool is_used = false;
    bool is_observed = false; // Known from the commit on.
    bool is_relation = false;
    bool implies = false; // Its entity has `With` pairs.
    bool is_pair_tag = false;
};

// A component, or with a target a pair.
struct Key {
    ComponentNumber component = none;
    NodeId target = root;

    auto operator<=>(const Key&) const = default;
};

// What an entity has in the draft.
struct Holding {
    Key key;
    void* value = nullptr; // Null for a tag, and for the default of an opaque type.
    std::uint32_t next = none;
    bool is_kept = false; // The program gave it. It is here only because its type has changed.
    bool is_off = false;
};

class Draft {
public:
    // With a ledger, what that script made before is hidden, and is to be replaced.
    Draft(World& target, Library& names, const ScriptLimits& limits, const Ledger* earlier);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    // components.cpp

    [[nodiscard]] DraftComponent& operator[](ComponentNumber number) { return components[number]; }
    ComponentNumber component_of(NodeId node);
    ComponentNumber component_of(ComponentId id);
    ComponentNumber component_of(Role role);

    // One that no entity stands for. If it is new, it gets the shape.
    ComponentNumber component_named(const std::string& name, const Shape* shape);

    // The tag of the children that a template has made.
    ComponentNumber part_tag(std::string_view template_path);

    // Null if the node is no type, constant, function or template.
    const Definition* definition(NodeId node);
    void define(NodeId node, std::shared_ptr<Definition> made);

    // Where the value of a pair goes. Its component is `none` if the pair has no value.
    Key value_key(ComponentNumber relation, NodeId target);

    // holdings.cpp

    [[nodiscard]] Holding* holding(NodeId node, Key key);
    [[nodiscard]] bool owns(NodeId node, Key key);

    // These two also see what a base shares. `read` gives null if there is no value.
    [[nodiscard]] bool has(NodeId node, Key key) { return holder_of(node, key) != none; }
    [[nodiscard]] const void* read(NodeId node, Key key);

    // Overwrites a value. With null, it keeps one that is there, or else gives the default.
    void put(NodeId node, Key key, const void* value = nullptr);

    // For a component that is in use, and that the node does not have.
    Holding& append(NodeId node, Key key);

    // Raw memory for a plain value, which lasts as long as the draft.
    void* allocate(const Shape& shape) {
        budget.charge(shape.size);
        return arena_.allocate(shape.size, shape.alignment);
    }

    // All that it owns, in the draft and in the world.
    std::vector<Key> keys(NodeId node);
    std::vector<NodeId> targets(NodeId node, ComponentNumber relation);

    // All that own it in the world, prefabs and disabled ones included.
    std::vector<Entity> holders(ComponentId id);

    [[nodiscard]] bool is_resource(NodeId node, Key key) {
        return components[key.component].node == node && key.target == root &&
               components[key.component].has_value();
    }

    // links.cpp

    // As `put`, with what the built-in tags and the traits of a component bring about.
    void give(NodeId node, Key key, const void* value = nullptr);

    // For a node that was just made.
    void follow_parent(NodeId node) {
        if (tree[tree[node].parent].is_prefab) {
            make_prefab(node);
        }
    }

    // Calls `visit` for each base and its bases in turn, until it returns true.
    bool search_bases(NodeId node, const std::function<bool(NodeId)>& visit);

    // inherit.cpp

    // Adds the base, and copies what it passes on. Templates to run are appended to `instances`.
    void inherit(NodeId node, NodeId base,
                 std::vector<std::pair<NodeId, ComponentNumber>>& instances);

    // migrate.cpp

    // Lets the component have another shape or other options than the world's. What the world
    // holds of it comes into the draft, converted.
    void replace(ComponentNumber number, const Shape* shape);

    World& world;
    Library& library;
    Budget budget;
    const Ledger* const ledger;
    const ComponentId owner;
    Tree tree;
    Pool<DraftComponent> components;
    Pool<Holding> holdings;
    std::deque<Crowd> crowds;
    std::vector<NodeId> defined;

private:
    static constexpr std::uint32_t most_to_scan = 16;

    ComponentNumber add_component(std::string name, ComponentId id);
    void describe(DraftComponent& component, NodeId node);
    const Shape* declared_shape(const std::string& name);
    [[nodiscard]] bool is_gift(Entity entity, ComponentId id, Entity target) const;
    [[nodiscard]] bool world_has(NodeId node, Key key);
    [[nodiscard]] const void* own_value(NodeId node, Key key);
    NodeId holder_of(NodeId node, Key key);
    void* keep(const DraftComponent& component, const void* value);
    bool give_built_in(NodeId node, Key key);
    void give_trait(NodeId node, Role trait, Role choice);
    void give_implied(NodeId node, Key key);
    void withdraw_others(NodeId node, Key key);
    void make_prefab(NodeId node);

    std::pmr::monotonic_buffer_resource arena_{std::pmr::new_delete_resource()};
    std::vector<std::pair<const Shape*, void*>> to_destroy_;
    std::map<std::pair<NodeId, Key>, std::uint32_t> crowded_; // For nodes with many holdings.
    std::unordered_map<std::string, ComponentNumber> by_name_;
    std::unordered_map<ComponentId, ComponentNumber> by_id_;
    std::map<Key, ComponentNumber> pair_values_;
    std::vector<ComponentNumber> by_role_;
};

} // namespace varve::detail::script

// Which component an entity stands for, and what the world and the library know of it.
#include <algorithm>
#include <utility>

#include <varve/limits.hpp>
#include <varve/state.hpp>

#include "draft/draft.hpp"

namespace varve::detail::script {
namespace {

bool has_same_fields(const Type& left, const Type& right) {
    const auto same_field = [](const Field& one, const Field& other) {
        return one.name == other.name && has_same_fields(one.type, other.type);
    };
    const auto same_constant = [](const Constant& one, const Constant& other) {
        return one.name == other.name && one.value == other.value;
    };
    return left == right ||
           (left.kind() == right.kind() && left.length() == right.length() &&
            std::ranges::equal(left.fields(), right.fields(), same_field) &&
            std::ranges::equal(left.constants(), right.constants(), same_constant) &&
            (left.kind() <= TypeKind::structure ||
             has_same_fields(left.element(), right.element())));
}

} // namespace

Draft::Draft(World& target, Library& names, const ScriptLimits& limits, const Ledger* earlier)
    : world(target),
      library(names),
      budget(limits),
      ledger(earlier),
      owner(earlier != nullptr ? target.find_component(earlier->tag()) : ComponentId{}),
      tree(target, names, budget, owner),
      by_role_(static_cast<std::size_t>(Role::count), none) {}

Draft::~Draft() {
    for (const auto& [shape, value] : to_destroy_) {
        shape->destroy(value);
    }
}

ComponentNumber Draft::add_component(std::string name, ComponentId id) {
    if (name.size() > limits::name_size) {
        fail("the path " + in_quotes(name) + " is too long for the name of a component.");
    }
    // Each one is likely to cost the world a table.
    constexpr std::size_t cost_in_world = 4096;
    budget.charge(cost_in_world + name.size());
    const ComponentNumber number = components.add();
    DraftComponent& component = components[number];
    by_name_.emplace(name, number);
    component.name = std::move(name);
    component.id = id;
    if (id) {
        const ComponentInfo info = world.info(id);
        by_id_.emplace(id, number);
        component.shape = library.shapes.of(world, id);
        component.storage = info.storage;
        component.on_instantiate = info.on_instantiate;
        component.options = std::as_const(world).relations().options(id);
        component.is_programs = value_type(world, id).is_native();
    }
    return number;
}

ComponentNumber Draft::component_named(const std::string& name, const Shape* shape) {
    const auto found = by_name_.find(name);
    const ComponentNumber number =
        found != by_name_.end() ? found->second : add_component(name, world.find_component(name));
    if (shape != nullptr && components[number].shape != shape) {
        replace(number, shape);
    }
    return number;
}

ComponentNumber Draft::part_tag(std::string_view template_path) {
    const ComponentNumber tag =
        component_named("flecs.script.PartOf:" + std::string(template_path), nullptr);
    components[tag].on_instantiate = OnInstantiate::skip;
    return tag;
}

ComponentNumber Draft::component_of(Role role) {
    ComponentNumber& number = by_role_[static_cast<std::size_t>(role)];
    if (number != none) {
        return number;
    }
    const std::string& path = library.path_of(role);
    const ComponentId id = role == Role::prefab     ? world.find_component<Prefab>()
                           : role == Role::disabled ? world.find_component<Disabled>()
                           : role == Role::is_a     ? world.find_component<IsA>()
                           : role == Role::has_slot ? world.find_component<HasSlot>()
                                                    : world.find_component(path);
    number = add_component(path, id);
    DraftComponent& component = components[number];
    component.role = role;
    component.is_programs = role <= Role::has_slot;
    if (const Definition* const type = library.item(path).definition.get()) {
        component.shape = type->shape;
    }
    if (!component.is_programs) {
        component.on_instantiate = OnInstantiate::skip;
    }
    return number;
}

ComponentNumber Draft::component_of(ComponentId id) {
    if (const auto found = by_id_.find(id); found != by_id_.end()) {
        return found->second;
    }
    for (const Role role : {Role::prefab, Role::disabled, Role::is_a, Role::has_slot}) {
        if (components[component_of(role)].id == id) {
            return component_of(role);
        }
    }
    std::string name(world.info(id).name);
    if (const NodeId node = tree.find(name); node != none && !by_name_.contains(name)) {
        if (const ComponentNumber number = component_of(node); by_id_.contains(id)) {
            return number;
        }
    }
    return add_component(std::move(name), id);
}

ComponentNumber Draft::component_of(NodeId node) {
    if (const ComponentNumber known = tree.meaning(node).component; known != none) [[likely]] {
        return known;
    }
    const Item* const item = tree.item(node);
    ComponentNumber number = none;
    if (tree.role(node) != Role::ordinary) {
        number = component_of(tree.role(node));
    } else if (item != nullptr && !item->component.empty()) {
        number = component_named(item->component, nullptr);
    } else if (std::string path = tree.path(node);
               tree[node].id || path.find('#') == std::string::npos) {
        number = component_named(path, nullptr);
    } else {
        // Until the commit, an unnamed entity on the way has no id to go by.
        number = add_component(std::move(path), {});
    }
    tree.meaning(node).component = number;
    describe(components[number], node);
    return number;
}

void Draft::describe(DraftComponent& component, NodeId node) {
    component.node = node;
    const Item* const item = tree.item(node);
    if (item != nullptr && !item->component.empty()) {
        if (!component.id) {
            component.shape = declared_shape(item->component);
        }
        component.is_programs =
            component.is_programs || !component.id || !world.info(component.id).adopted;
    } else if (tree[node].is_made() && !component.is_programs && component.role == Role::ordinary) {
        // The world's, if it has one, is from an entity that has gone or is being made anew.
        component.storage = Storage::table;
        component.on_instantiate = OnInstantiate::copy;
        component.options = {};
    }
    if (item != nullptr && item->is_built_in && !component.is_programs && !component.id) {
        const bool is_value =
            item->definition != nullptr && component.name.starts_with("flecs.meta.");
        component.on_instantiate = is_value ? OnInstantiate::copy : OnInstantiate::skip;
    }
    const Definition* const meant = definition(node);
    if (meant != nullptr && meant->kind == Definition::Kind::templated) {
        const bool is_state = meant->path != component.name;
        component.runs = meant;
        component.initial = (is_state ? meant->state : meant->value).data();
        component.shape = (is_state ? meant->state : meant->value).shape();
    } else if (meant != nullptr && meant->kind == Definition::Kind::type &&
               !component.is_programs) {
        component.shape = meant->shape;
    }
    if (tree[node].state == Node::State::existing && component.role == Role::ordinary) {
        component.implies = !targets(node, component_of(Role::with)).empty();
        component.is_pair_tag = owns(node, {component_of(Role::pair_is_tag)});
    }
}

const Shape* Draft::declared_shape(const std::string& name) {
    const std::vector<Type> types = Type::declared_as(name);
    if (types.size() != 1) {
        fail("the program has declared " + std::to_string(types.size()) + " types as " +
             in_quotes(name) + ". Register the one that is meant with world.component.");
    }
    return &library.shapes.of(types[0]);
}

const Definition* Draft::definition(NodeId node) {
    if (tree[node].meaning != none && tree.meaning(node).definition != nullptr) {
        return tree.meaning(node).definition.get();
    }
    if (tree.item(node) != nullptr && tree.item(node)->definition != nullptr) {
        return tree.item(node)->definition.get();
    }
    if (tree[node].state != Node::State::existing ||
        !owns(node, {component_of(Role::definition)})) {
        return nullptr;
    }
    const auto found = library.defined.find(tree.path(node));
    return found != library.defined.end() ? found->second.get() : nullptr;
}

void Draft::define(NodeId node, std::shared_ptr<Definition> made) {
    const Shape* const shape = made->kind == Definition::Kind::type        ? made->shape
                               : made->kind != Definition::Kind::templated ? nullptr
                               : made->path == tree.path(node)             ? made->value.shape()
                                                                           : made->state.shape();
    const ComponentNumber number = shape != nullptr ? component_of(node) : none;
    const bool is_programs = number != none && components[number].is_programs;
    if (const Definition* const earlier = tree.meaning(node).definition.get()) {
        if (earlier->kind != Definition::Kind::type || earlier->shape != shape) {
            fail(in_quotes(tree.path(node)) + " is already defined.");
        }
        return;
    }
    if (is_programs || (tree.item(node) != nullptr && tree.item(node)->definition != nullptr)) {
        const Shape* const own = is_programs ? components[number].shape : nullptr;
        if (made->kind != Definition::Kind::type || own == nullptr ||
            !has_same_fields(own->type, shape->type)) {
            fail("the program has already defined " + in_quotes(tree.path(node)) + " differently.");
        }
        return;
    }
    if (number != none && made->kind == Definition::Kind::templated) {
        components[number].runs = made.get();
        components[number].initial =
            (shape == made->value.shape() ? made->value : made->state).data();
    }
    if (number != none && components[number].shape != shape) {
        if (components[number].is_used) {
            fail(in_quotes(tree.path(node)) + " is used before this definition. Define it first.");
        }
        replace(number, shape);
    }
    put(node, {component_of(Role::definition)});
    tree.meaning(node).definition = std::move(made);
    defined.push_back(node);
}

Key Draft::value_key(ComponentNumber relation, NodeId target) {
    const DraftComponent& first = components[relation];
    if (target == root || first.has_value()) {
        return {first.has_value() && !(target != root && first.is_pair_tag) ? relation : none,
                target};
    }
    // Most targets are plain entities, which must not cost a component each.
    const bool may_be_type =
        tree[target].meaning != none || (tree[target].state == Node::State::existing &&
                                         owns(target, {component_of(Role::definition)}));
    if (!may_be_type || first.role != Role::ordinary || first.is_pair_tag ||
        first.name.starts_with("flecs.core.")) {
        return {};
    }
    const auto entry = pair_values_.try_emplace({relation, target}, none).first;
    if (const DraftComponent& second = components[component_of(target)];
        entry->second == none && second.has_value() && !second.shape->is_opaque) {
        entry->second = component_named('(' + first.name + ',' + second.name + ')', second.shape);
    }
    return {entry->second};
}

} // namespace varve::detail::script

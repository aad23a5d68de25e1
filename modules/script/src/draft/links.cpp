// What follows from giving an entity a built-in tag or pair, or a component that has traits.
#include <algorithm>

#include <varve/limits.hpp>

#include "draft/draft.hpp"

namespace varve::detail::script {
namespace {

// Some built-in ids are only relationships, and some never are.
void check_form(const DraftComponent& built_in, Key key) {
    const Role role = built_in.role;
    const bool needs_target = role == Role::is_a || role == Role::child_of ||
                              role == Role::slot_of || role == Role::has_slot ||
                              role == Role::with || role == Role::on_instantiate;
    const bool refuses_target =
        role == Role::prefab || role == Role::disabled || role >= Role::structure;
    if (key.target == root && needs_target) {
        fail(in_quotes(built_in.name) + " can only be the first part of a pair.");
    }
    if (key.target != root && refuses_target) {
        fail(in_quotes(built_in.name) + " cannot be a relationship.");
    }
}

} // namespace

void Draft::give(NodeId node, Key key, const void* value) {
    const DraftComponent& component = components[key.component];
    if (component.role != Role::ordinary) [[unlikely]] {
        if (component.role == Role::constant && value != nullptr) {
            tree[node].has_number = true;
        }
        if (give_built_in(node, key)) {
            return;
        }
    }
    if (key.target != root) {
        const bool is_enum =
            component.shape != nullptr && component.shape->is(TypeKind::enumeration);
        if (component.options.exclusive || is_enum) {
            withdraw_others(node, key);
        }
        if (component.options.symmetric) {
            put(key.target, {key.component, node}, value);
        }
        if (const Key beside = value_key(key.component, key.target);
            beside.component != none && beside != key) {
            put(node, beside, std::exchange(value, nullptr));
        }
    }
    put(node, key, value);
    if (component.implies) [[unlikely]] {
        give_implied(node, key);
    }
}

// True if nothing is left to put.
bool Draft::give_built_in(NodeId node, Key key) {
    const Role role = components[key.component].role;
    check_form(components[key.component], key);
    switch (role) {
    case Role::prefab:
        make_prefab(node);
        return true;
    case Role::child_of:
        tree.move(node, key.target);
        follow_parent(node);
        return true;
    case Role::slot:
    case Role::slot_of: {
        const NodeId whole = role == Role::slot ? tree[node].parent : key.target;
        if (whole == root || whole == node || !tree.contains(whole, node)) {
            fail("a slot must be a descendant of the prefab that it is a slot of.");
        }
        put(whole, {component_of(Role::has_slot), node});
        return true;
    }
    case Role::member:
    case Role::constant:
        if (const NodeId type = tree[node].parent; holding(node, key) == nullptr && type != root) {
            Meaning& meaning = tree.meaning(type);
            meaning.members.push_back(node);
            if (meaning.describes == Role::ordinary && role == Role::member) {
                meaning.describes = Role::structure;
            }
            put(node, {component_of(Role::definition)});
        }
        return false;
    default:
        if (role >= Role::structure) {
            tree.meaning(node).describes = role;
        } else if (role >= Role::exclusive || role == Role::with) {
            give_trait(node, role, tree.role(key.target));
        }
    }
    // A built-in target is folded into the name of a tag.
    const Item* const choice = key.target != root ? tree.item(key.target) : nullptr;
    if (choice != nullptr && choice->is_built_in && role >= Role::on_instantiate) {
        const ComponentNumber tag = component_named(
            components[key.component].name + '.' + std::string(tree[key.target].name()), nullptr);
        components[tag].on_instantiate = OnInstantiate::skip;
        put(node, {tag});
        return true;
    }
    return false;
}

void Draft::give_trait(NodeId node, Role trait, Role choice) {
    DraftComponent& component = components[component_of(node)];
    component.implies = component.implies || trait == Role::with;
    component.is_pair_tag = component.is_pair_tag || trait == Role::pair_is_tag;
    RelationOptions& options = component.options;
    options.exclusive = options.exclusive || trait == Role::exclusive;
    options.symmetric = options.symmetric || trait == Role::symmetric;
    options.transitive = options.transitive || trait == Role::transitive;
    if (trait == Role::sparse && !(component.is_programs && component.id)) {
        component.storage = Storage::sparse;
    } else if (trait == Role::on_instantiate) {
        component.on_instantiate = choice == Role::inherit        ? OnInstantiate::share
                                   : choice == Role::dont_inherit ? OnInstantiate::skip
                                                                  : OnInstantiate::copy;
    } else if (trait == Role::on_delete_target) {
        options.on_target_destroyed = choice == Role::delete_source ? OnTargetDestroyed::cascade
                                      : choice == Role::panic       ? OnTargetDestroyed::refuse
                                                                    : OnTargetDestroyed::remove;
    }
    const bool is_fixed = component.is_programs && component.id;
    if (component.role != Role::ordinary ||
        (is_fixed && (component.on_instantiate != world.info(component.id).on_instantiate ||
                      (options != world.relations().options(component.id) &&
                       world.relations().count(component.id) != 0)))) {
        fail("the program has registered " + in_quotes(component.name) +
             " with other options, so a script cannot give it this trait.");
    }
}

void Draft::give_implied(NodeId node, Key key) {
    for (std::vector<ComponentNumber> waiting{key.component}; !waiting.empty();) {
        const NodeId source = components[waiting.back()].node;
        waiting.pop_back();
        for (const NodeId target : targets(source, component_of(Role::with))) {
            const Key implied{component_of(target), key.target};
            const Role role = components[implied.component].role;
            if (!owns(node, implied) && (role == Role::ordinary || role == Role::disabled)) {
                put(node, implied);
                waiting.push_back(implied.component);
            }
        }
    }
}

// Those that the world has go when the commit adds the new pair.
void Draft::withdraw_others(NodeId node, Key key) {
    components[key.component].options.exclusive = true;
    budget.step(tree[node].holding_count);
    for (std::uint32_t at = tree[node].first_holding; at != none; at = holdings[at].next) {
        Key& held = holdings[at].key;
        if (held.component != key.component || held.target == root || held == key) {
            continue;
        }
        if (Holding* const back = holding(held.target, {key.component, node});
            back != nullptr && components[key.component].options.symmetric) {
            back->key.component = none;
        }
        held.component = none;
    }
}

void Draft::make_prefab(NodeId node) {
    for (std::vector<NodeId> waiting{node}; !waiting.empty();) {
        const NodeId next = waiting.back();
        waiting.pop_back();
        if (holding(next, {component_of(Role::prefab)}) == nullptr) {
            tree[next].is_prefab = true;
            put(next, {component_of(Role::prefab)});
            const std::vector<NodeId> children = tree.children(next);
            waiting.insert(waiting.end(), children.begin(), children.end());
        }
    }
}

// It fails where the world would refuse the pairs, so that the commit cannot.
bool Draft::search_bases(NodeId node, const std::function<bool(NodeId)>& visit) {
    std::size_t count = 0;
    for (std::vector<std::pair<NodeId, std::size_t>> waiting{{node, 0}}; !waiting.empty();) {
        const auto [next, depth] = waiting.back();
        waiting.pop_back();
        if (depth >= limits::inheritance_depth || ++count >= limits::inherited_bases) {
            throw Fault({},
                        in_quotes(tree.path(node)) +
                            " has too many bases, or too long a chain of them.",
                        Errc::limit_reached);
        }
        if (depth != 0 && visit(next)) {
            return true;
        }
        if (tree[next].has_bases) {
            const std::vector<NodeId> bases = targets(next, component_of(Role::is_a));
            for (auto base = bases.rbegin(); base != bases.rend(); ++base) {
                waiting.emplace_back(*base, depth + 1);
            }
        }
    }
    return false;
}

} // namespace varve::detail::script

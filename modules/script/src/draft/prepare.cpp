// The part of a commit that can fail: last checks, and the registration of components.
#include <algorithm>
#include <string>
#include <unordered_set>

#include <varve/limits.hpp>
#include <varve/state.hpp>

#include "draft/commit.hpp"

namespace varve::detail::script {
namespace {

std::string retired_name(ComponentId id) {
    return "varve.Retired:" + std::to_string(id.index());
}

} // namespace

Commit::Commit(Draft& draft) : draft_(draft), tree_(draft.tree), world_(draft.world) {
    if (draft.ledger != nullptr) {
        owner_ = draft.component_named(draft.ledger->tag(), nullptr);
        draft[owner_].on_instantiate = OnInstantiate::skip;
        draft[owner_].is_used = true;
    }
    for (ComponentNumber number = 0; number != draft.components.size(); ++number) {
        settle(number);
    }
    find_leavers();
    materialise_targets();
    check_nodes();
    check_refusals();
    try {
        for (DraftComponent& component : draft.components) {
            register_component(component);
        }
    } catch (...) {
        restore_names();
        throw;
    }
}

Commit::~Commit() {
    restore_names();
}

// Decides whether the world's component still suits, now that all traits are known.
void Commit::settle(ComponentNumber number) {
    DraftComponent& component = draft_[number];
    const bool has_pairs = component.is_relation || component.options != RelationOptions{};
    if (has_pairs && component.on_instantiate == OnInstantiate::share) {
        if (component.is_programs) {
            fail(in_quotes(component.name) + " is shared with instances, so it cannot have pairs.");
        }
        component.on_instantiate = OnInstantiate::skip;
    }
    if (!component.id || component.is_programs || component.name.starts_with("flecs.")) {
        return;
    }
    const ComponentInfo info = world_.info(component.id);
    const RelationOptions options = world_.relations().options(component.id);
    if (component.shape != nullptr && component.shape->is(TypeKind::enumeration)) {
        component.options.exclusive = component.options.exclusive || options.exclusive;
    }
    if (info.storage != component.storage || info.on_instantiate != component.on_instantiate ||
        options != component.options) {
        draft_.replace(number, component.shape);
    }
}

void Commit::find_leavers() {
    if (draft_.owner) {
        // The children that a template has made since the last load go with its component.
        for (const Gift& gift : draft_.ledger->gifts) {
            const std::string name(world_.info(gift.component).name);
            const ComponentId tag = draft_.library.defined.contains(name)
                                        ? draft_[draft_.part_tag(name)].id
                                        : ComponentId{};
            const NodeId node = tag ? tree_.node_of(gift.entity) : root;
            if (node != root && !draft_.owns(node, {draft_.component_of(gift.component)})) {
                for (const NodeId child : tree_.children(node)) {
                    if (tree_[child].state == Node::State::existing &&
                        world_.owns(tree_[child].id, tag)) {
                        tree_.drop(child);
                    }
                }
            }
        }
        for (const Entity entity : draft_.holders(draft_.owner)) {
            if (const NodeId node = tree_.known(entity); node == none) {
                leavers_.push_back(entity);
            } else if (tree_[node].state == Node::State::stale) {
                tree_.drop(node);
            }
        }
    }
    leavers_.insert(leavers_.end(), tree_.dropped().begin(), tree_.dropped().end());
}

// An item of the library needs an entity once a value that reaches the world points at it.
void Commit::materialise_targets() {
    const auto visit = [this](const Shape* shape, void* value) {
        if (value != nullptr && shape->has_entities) {
            shape->map_entities(value, [this](Entity entity) {
                if (entity.generation() == 0) {
                    tree_.materialise(tree_.node_of(entity));
                }
                return entity;
            });
        }
    };
    bool has_entities = false;
    for (const DraftComponent& component : draft_.components) {
        has_entities =
            has_entities || (component.is_used && component.role < Role::structure &&
                             component.shape != nullptr && component.shape->has_entities);
    }
    for (std::uint32_t at = 0; has_entities && at != draft_.holdings.size(); ++at) {
        const Holding& holding = draft_.holdings[at];
        if (holding.value != nullptr && holding.key.component != none &&
            draft_[holding.key.component].role < Role::structure) {
            visit(draft_[holding.key.component].shape, holding.value);
        }
    }
    for (const NodeId node : draft_.defined) {
        const Definition& definition = *tree_.meaning(node).definition;
        visit(definition.value.shape(), definition.value.data());
        visit(definition.state.shape(), definition.state.data());
        for (const Value& value : definition.captures) {
            visit(value.shape(), value.data());
        }
    }
}

void Commit::check_nodes() {
    for (NodeId node = 1; node != tree_.size(); ++node) {
        const Node& checked = tree_[node];
        if (checked.was_phantom) {
            draft_.put(node, {draft_.component_of(Role::definition)});
        }
        if (checked.has_bases && checked.holding_count != 0) {
            draft_.search_bases(node, [](NodeId) { return false; });
        }
        if (checked.holding_count >= limits::components_per_entity &&
            std::ranges::count(draft_.keys(node), root, &Key::target) >=
                static_cast<std::ptrdiff_t>(limits::components_per_entity)) {
            throw Fault({}, in_quotes(tree_.path(node)) + " has too many components.",
                        Errc::limit_reached);
        }
    }
}

void Commit::check_refusals() {
    std::unordered_set<Entity> leaving;
    const auto is_leaving = [&](Entity entity) {
        leaving.insert(leaving.empty() ? leavers_.begin() : leavers_.end(), leavers_.end());
        while (entity && !leaving.contains(entity)) {
            entity = world_.hierarchy().parent(entity);
        }
        return static_cast<bool>(entity);
    };
    for (const ComponentId id :
         leavers_.empty() ? std::vector<ComponentId>() : world_.component_ids()) {
        if (world_.relations().options(id).on_target_destroyed != OnTargetDestroyed::refuse) {
            continue;
        }
        world_.relations().each(id, [&](Entity source, Entity target, const void*) {
            const bool is_gift =
                draft_.ledger != nullptr &&
                std::ranges::binary_search(draft_.ledger->gifts, Gift{source, id, target});
            if (!is_gift && is_leaving(target) && !is_leaving(source)) {
                throw Fault({},
                            in_quotes(world_.names().path(target)) +
                                " cannot go while it is the target of " +
                                in_quotes(world_.info(id).name) + '.',
                            Errc::still_targeted);
            }
        });
    }
}

void Commit::register_component(DraftComponent& component) {
    const bool is_defined =
        component.node != none && tree_.meaning(component.node).definition != nullptr;
    const bool has_traits =
        component.options != RelationOptions{} || component.storage != Storage::table ||
        (component.on_instantiate != OnInstantiate::copy && !component.name.starts_with("flecs."));
    if (component.role >= Role::structure ||
        !(component.is_used || component.replaces || is_defined || has_traits)) {
        return;
    }
    if (component.replaces) {
        renamed_.reserve(renamed_.size() + 1);
        world_.rename_component(component.replaces, retired_name(component.replaces));
        renamed_.push_back(draft_.component_of(component.replaces));
    }
    if (!component.id) {
        component.id = register_new(component);
    }
    component.is_observed = is_observed(world_, component.id);
    if (component.role == Role::ordinary && component.options != RelationOptions{}) {
        world_.relations().define(component.id, component.options);
    }
}

ComponentId Commit::register_new(const DraftComponent& component) {
    switch (component.role) {
    case Role::prefab:
        return world_.component<Prefab>();
    case Role::disabled:
        return world_.component<Disabled>();
    case Role::is_a:
        return world_.component<IsA>();
    case Role::has_slot:
        return world_.component<HasSlot>();
    default:
        break;
    }
    if (component.is_programs) {
        return varve::register_component(
            world_, *component.shape->type.native(),
            {.storage = component.storage, .on_instantiate = component.on_instantiate});
    }
    // The name of an unnamed entity's component waits for the entity's id.
    const bool lacks_name = component.node != none && !tree_[component.node].id &&
                            component.name.find('#') != std::string::npos;
    const std::string name = lacks_name
                                 ? "varve.Unnamed:" + std::to_string(world_.component_ids().size())
                                 : component.name;
    ComponentInfo info =
        component.shape != nullptr ? component.shape->type.component() : ComponentInfo{};
    info.name = name;
    info.storage = component.storage;
    info.on_instantiate = component.on_instantiate;
    return world_.component(info);
}

void Commit::restore_names() noexcept {
    try {
        for (; !renamed_.empty(); renamed_.pop_back()) {
            const DraftComponent& component = draft_[renamed_.back()];
            if (component.id) {
                world_.rename_component(component.id, retired_name(component.id));
            }
            world_.rename_component(component.replaces, component.name);
        }
    } catch (const std::exception&) {
        // Memory has run out. The values are intact, under the name of a retired component.
        renamed_.clear();
    }
}

} // namespace varve::detail::script

// The part of a commit that only running out of memory can stop.
#include "draft/commit.hpp"

#include <algorithm>

#include <varve/limits.hpp>

namespace varve::detail::script {

void Commit::record(Commands& commands, Loose loose) {
    record_removals(commands);
    std::vector<NodeId> linked;
    for (NodeId node = 1; node != tree_.size(); ++node) {
        const Node::State state = tree_[node].state;
        if (loose == Loose::later && is_loose(node)) {
            loose_.push_back(node);
        } else if (state != Node::State::dropped) {
            linked.push_back(node);
            if (state == Node::State::fresh) {
                add_to_batch(node, &commands);
            }
        }
    }
    flush_batch(&commands);
    for (const NodeId node : linked) {
        record_links(commands, node);
    }
    for (const NodeId node : linked) {
        for (std::uint32_t at = tree_[node].first_holding; at != none;
             at = draft_.holdings[at].next) {
            if (const Holding& holding = draft_.holdings[at]; is_written(node, holding)) {
                record_holding(commands, node, holding);
            }
        }
    }
}

// A buffer folds, so what is removed here and set again later is only overwritten.
void Commit::record_removals(Commands& commands) {
    commands.destroy_batch(leavers_);
    for (const Gift& gift :
         draft_.ledger != nullptr ? std::span(draft_.ledger->gifts) : std::span<Gift>()) {
        if (gift.target) {
            commands.remove_pair(gift.entity, gift.component, gift.target);
        } else if (gift.entity) {
            commands.remove(gift.entity, gift.component);
        }
    }
    for (const DraftComponent& component : draft_.components) {
        if (component.replaces) {
            commands.clear(component.replaces);
            commands.clear_pairs(component.replaces);
        }
    }
}

bool Commit::is_written(NodeId node, const Holding& holding) {
    return holding.key.component != none && draft_[holding.key.component].role < Role::structure &&
           tree_[holding.key.target].state != Node::State::dropped &&
           (tree_[node].state != Node::State::phantom || draft_.is_resource(node, holding.key));
}

bool Commit::is_owned(const Node& node) const noexcept {
    return owner_ != none && node.is_made() && !node.is_shared;
}

// A revived child is attached again, so that siblings are in the order of a first load.
void Commit::record_links(Commands& commands, NodeId node) {
    const Node& linked = tree_[node];
    if (linked.parent != root && (linked.is_made() || linked.is_moved)) {
        commands.attach(linked.id, tree_[linked.parent].id);
    }
    if (linked.state == Node::State::fresh && linked.name_size != 0) {
        commands.set_name(linked.id, linked.name());
    }
    if (linked.state == Node::State::revived && linked.is_shared) {
        commands.remove(linked.id, draft_[owner_].id);
    }
}

void Commit::record_holding(Commands& commands, NodeId node, const Holding& holding) {
    const DraftComponent& component = draft_[holding.key.component];
    const Entity entity = tree_[node].id;
    const Entity target = tree_[holding.key.target].id;
    if (owner_ != none) {
        note_gift(node, holding);
    }
    if (component.runs != nullptr && !target) {
        instances.emplace_back(entity, component.id);
    }
    resolve(component.shape, holding.value);
    if (draft_.is_resource(node, holding.key)) {
        return;
    }
    if (component.role == Role::is_a) {
        commands.add_base(entity, target);
    } else if (target) {
        holding.value != nullptr ? commands.set_pair(entity, component.id, target, holding.value)
                                 : commands.add_pair(entity, component.id, target);
    } else if (tree_[node].state != Node::State::fresh || !comes_with_spawn(node, holding)) {
        holding.value != nullptr || component.runs != nullptr
            ? commands.set(entity, component.id, holding.value)
            : commands.add(entity, component.id);
    }
    if (holding.is_off) {
        commands.disable(entity, component.id);
    }
}

// What was there before the script stays when the script no longer gives it.
void Commit::note_gift(NodeId node, const Holding& holding) {
    const DraftComponent& component = draft_[holding.key.component];
    const bool is_resource = draft_.is_resource(node, holding.key);
    const Gift gift{is_resource ? Entity{} : tree_[node].id, component.id,
                    tree_[holding.key.target].id};
    if (holding.is_kept || (is_owned(tree_[node]) && tree_[node].name_size == 0) ||
        (tree_[node].is_shared &&
         (component.role == Role::definition || component.role == Role::module))) {
        return;
    }
    const bool was_there =
        is_resource             ? world_.try_resource(gift.component) != nullptr
        : tree_[node].is_made() ? false
        : gift.target ? world_.relations().has_direct(gift.entity, gift.component, gift.target)
                      : world_.owns(gift.entity, gift.component);
    if (!was_there || std::ranges::binary_search(draft_.ledger->gifts, gift)) {
        gifts.push_back(gift);
    }
}

// Turns stand-ins into ids.
void Commit::resolve(const Shape* shape, void* value) const {
    if (value != nullptr && shape->has_entities) {
        shape->map_entities(value, [this](Entity entity) {
            return entity.generation() == 0 ? tree_[tree_.node_of(entity)].id : entity;
        });
    }
}

void Commit::finish() {
    renamed_.clear();
    std::ranges::sort(gifts);
    std::erase_if(draft_.library.defined, [this](const auto& entry) {
        return !leavers_.empty() && !world_.names().find(entry.first);
    });
    for (const NodeId node : draft_.defined) {
        const std::shared_ptr<Definition>& definition = tree_.meaning(node).definition;
        resolve(definition->value.shape(), definition->value.data());
        resolve(definition->state.shape(), definition->state.data());
        for (const Value& value : definition->captures) {
            resolve(value.shape(), value.data());
        }
        draft_.library.defined[tree_.path(node)] = definition;
    }

    for (const Gift& gift :
         draft_.ledger != nullptr ? std::span(draft_.ledger->gifts) : std::span<Gift>()) {
        if (!gift.entity && !std::ranges::binary_search(gifts, gift)) {
            world_.remove_resource(gift.component);
        }
    }
    for (ComponentNumber number = 0; number != draft_.components.size(); ++number) {
        const DraftComponent& component = draft_[number];
        if (component.replaces) {
            world_.remove_resource(component.replaces);
        }
        if (component.node == none || !component.id) {
            continue;
        }
        if (world_.info(component.id).name.starts_with("varve.Unnamed:")) {
            if (const std::string path = tree_.path(component.node);
                path.size() <= limits::name_size && !world_.find_component(path)) {
                world_.rename_component(component.id, path);
            }
        }
        const Holding* const own = draft_.holding(component.node, {number});
        if (own != nullptr && own->value != nullptr) {
            world_.set_resource(component.id, own->value);
        }
    }
}

} // namespace varve::detail::script

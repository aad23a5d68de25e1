// Reading and writing what entities have.
#include <algorithm>
#include <utility>

#include <varve/limits.hpp>

#include "draft/draft.hpp"

namespace varve::detail::script {

Holding* Draft::holding(NodeId node, Key key) {
    if (tree[node].holding_count > most_to_scan) [[unlikely]] {
        const auto found = crowded_.find({node, key});
        return found != crowded_.end() && holdings[found->second].key == key
                   ? &holdings[found->second]
                   : nullptr;
    }
    for (std::uint32_t at = tree[node].first_holding; at != none; at = holdings[at].next) {
        if (holdings[at].key == key) {
            return &holdings[at];
        }
    }
    return nullptr;
}

bool Draft::is_gift(Entity entity, ComponentId id, Entity target) const {
    return ledger != nullptr && std::ranges::binary_search(ledger->gifts, Gift{entity, id, target});
}

bool Draft::world_has(NodeId node, Key key) {
    const DraftComponent& component = components[key.component];
    if (!component.id) {
        return false;
    }
    if (is_resource(node, key)) {
        return world.try_resource(component.id) != nullptr && !is_gift({}, component.id, {});
    }
    const Entity entity = tree[node].id;
    const Entity target = tree[key.target].id;
    if (tree[node].state != Node::State::existing || is_gift(entity, component.id, target)) {
        return false;
    }
    return key.target == root ? world.owns(entity, component.id)
                              : world.relations().has_direct(entity, component.id, target);
}

bool Draft::owns(NodeId node, Key key) {
    return holding(node, key) != nullptr || world_has(node, key);
}

const void* Draft::own_value(NodeId node, Key key) {
    if (const Holding* const held = holding(node, key)) {
        return held->value;
    }
    const ComponentId id = components[key.component].id;
    return is_resource(node, key) ? world.try_resource(id)
           : key.target == root ? world.try_get(tree[node].id, id)
                                : world.relations().try_get(tree[node].id, id, tree[key.target].id);
}

NodeId Draft::holder_of(NodeId node, Key key) {
    if (owns(node, key)) {
        return node;
    }
    NodeId sharer = none;
    if (tree[node].has_bases && components[key.component].on_instantiate == OnInstantiate::share) {
        search_bases(node, [&](NodeId base) {
            sharer = owns(base, key) ? base : none;
            return sharer != none;
        });
    }
    return sharer;
}

const void* Draft::read(NodeId node, Key key) {
    const NodeId holder = components[key.component].has_value() ? holder_of(node, key) : none;
    return holder != none ? own_value(holder, key) : nullptr;
}

void Draft::put(NodeId node, Key key, const void* value) {
    DraftComponent& component = components[key.component];
    Holding* const held = holding(node, key);
    if (held != nullptr) {
        held->is_kept = false;
        held->is_off = false;
        if (value != nullptr && held->value != nullptr) {
            component.shape->assign(held->value, value, budget);
        } else if (value != nullptr) {
            held->value = keep(component, value);
        }
        return;
    }
    if (tree[node].state == Node::State::phantom && !is_resource(node, key) &&
        component.role < Role::structure) {
        tree.materialise(node);
    }
    if (key.target != root) {
        tree.materialise(key.target);
        component.is_relation = true;
    }
    component.is_used = true;
    void* const kept = component.has_value()
                           ? keep(component, value != nullptr ? value : read(node, key))
                           : nullptr;
    append(node, key).value = kept;
}

Holding& Draft::append(NodeId node, Key key) {
    // With the command that it becomes.
    budget.charge(3 * sizeof(Holding));
    Node& holder = tree[node];
    const std::uint32_t added = holdings.add();
    holdings[added].key = key;
    (holder.last_holding != none ? holdings[holder.last_holding].next : holder.first_holding) =
        added;
    holder.last_holding = added;
    if (++holder.holding_count > most_to_scan) [[unlikely]] {
        const bool is_first = holder.holding_count == most_to_scan + 1;
        for (std::uint32_t at = is_first ? holder.first_holding : added; at != none;
             at = holdings[at].next) {
            crowded_[{node, holdings[at].key}] = at;
        }
    }
    return holdings[added];
}

// A copy of the value, or of the default, that lasts as long as the draft.
void* Draft::keep(const DraftComponent& component, const void* value) {
    const Shape& shape = *component.shape;
    if (shape.is_opaque) [[unlikely]] {
        // Only the world knows whether the type has a default, or can be copied. This throws if
        // not.
        Commands trial(world);
        value != nullptr ? trial.set({}, component.id, value) : trial.add({}, component.id);
        if (value == nullptr) {
            return nullptr;
        }
    }
    value = value != nullptr ? value : component.initial;
    budget.charge(shape.is_plain || value == nullptr ? shape.size : shape.weigh(value));
    void* const memory = arena_.allocate(shape.size, shape.alignment);
    if (!shape.is_plain && to_destroy_.size() == to_destroy_.capacity()) {
        to_destroy_.reserve(2 * to_destroy_.size() + 1);
    }
    value != nullptr ? shape.copy(memory, value) : shape.construct(memory);
    if (!shape.is_plain) {
        to_destroy_.emplace_back(&shape, memory);
    }
    return memory;
}

std::vector<Key> Draft::keys(NodeId node) {
    std::vector<Key> found;
    const auto add_from_world = [&](Key key) {
        if (holding(node, key) == nullptr && world_has(node, key)) {
            found.push_back(key);
        }
    };
    if (const Entity entity = tree[node].id; tree[node].state == Node::State::existing) {
        for (const ComponentValue value : world.components(entity)) {
            add_from_world({component_of(value.id)});
        }
        for (const ComponentId relation : world.relations().of(entity)) {
            for (const Entity target : world.relations().targets(entity, relation)) {
                if (const NodeId end = tree.node_of(target); end != root) {
                    add_from_world({component_of(relation), end});
                }
            }
        }
    }
    for (std::uint32_t at = tree[node].first_holding; at != none; at = holdings[at].next) {
        if (holdings[at].key.component != none) {
            found.push_back(holdings[at].key);
        }
    }
    budget.step(found.size() + tree[node].holding_count);
    return found;
}

std::vector<NodeId> Draft::targets(NodeId node, ComponentNumber relation) {
    std::vector<NodeId> found;
    if (components[relation].id && tree[node].state == Node::State::existing) {
        for (const Entity target :
             world.relations().targets(tree[node].id, components[relation].id)) {
            const Key key{relation, tree.node_of(target)};
            if (key.target != root && holding(node, key) == nullptr && world_has(node, key)) {
                found.push_back(key.target);
            }
        }
    }
    for (std::uint32_t at = tree[node].first_holding; at != none; at = holdings[at].next) {
        if (holdings[at].key.component == relation && holdings[at].key.target != root) {
            found.push_back(holdings[at].key.target);
        }
    }
    budget.step(found.size() + tree[node].holding_count);
    return found;
}

std::vector<Entity> Draft::holders(ComponentId id) {
    // A query skips the entities with these tags unless it names them.
    std::vector<Term> terms{{id, Use::present}};
    for (const ComponentId tag :
         {world.find_component<Prefab>(), world.find_component<Disabled>()}) {
        if (tag) {
            terms.push_back({tag, Use::optional_read});
        }
    }
    std::vector<Entity> found;
    world.query(terms).each([&](Entity entity, std::span<void* const>) {
        if (world.owns(entity, id)) {
            found.push_back(entity);
        }
    });
    return found;
}

} // namespace varve::detail::script

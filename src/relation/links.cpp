#include "relation/links.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace varve::detail {

Links::Links(Store& store) noexcept
    : tree(store.allocator.links),
      names(store.allocator.links, tree),
      store_(store),
      relations_(&store.allocator.links) {}

Links::~Links() {
    for (Relation* relation : relations_) {
        store_.allocator.links.dispose(relation);
    }
}

const PairSource* Links::pairs(const TypeInfo& type) const {
    const Component* const component = store_.registry.find(type);
    return component != nullptr ? component->relation : nullptr;
}

const PairSource* Links::pairs(ComponentId id) const {
    return store_.registry.at(id).relation;
}

std::vector<const PairSource*> Links::all_pairs() const {
    return {relations_.begin(), relations_.end()};
}

std::pmr::memory_resource* Links::scratch() const noexcept {
    return &store_.allocator.scratch;
}

bool Links::involve(Link link) const noexcept {
    const TreeNode& own = node(link);
    return (own.parent | own.children.first) != 0 || names.has(link) ||
           std::ranges::any_of(relations_,
                               [link](const Relation* one) { return one->involves(link); });
}

void Links::add_subtree(Link top, Vector<Entity>& entities) const {
    for (Link at = top; at != 0; at = next_in_subtree(tree, top, at)) {
        entities.push_back(occupant(at));
    }
}

Relation& Links::define(Component& component, const RelationOptions& options) {
    const bool fixed = is_inheritance(*component.origin);
    Relation& defined =
        component.relation != nullptr || fixed ? relation(component) : create(component, options);
    if (defined.options != options) {
        fail(Errc::invalid_component, "cannot change the options of the relation ", defined.name,
             fixed ? ": they are built in."
                   : ": it is already in use. Call relations().define before its first pair.");
    }
    return defined;
}

Entity Links::sharer(const ComponentAccess& component, Link link) const noexcept {
    if (is_a_ == nullptr) {
        return {};
    }
    return search_bases(*is_a_, link, [&](Link base) {
        const Entity entity = occupant(base);
        return store_.holds(component, component.records->find(entity)) ? entity : Entity{};
    });
}

void Links::shrink() noexcept {
    tree.nodes.shrink_map();
    names.shrink();
    for (Relation* relation : relations_) {
        relation->shrink();
    }
}

Relation& Links::create(Component& component, RelationOptions options) {
    const char* const problem =
        !component.type.movable ? "it cannot be moved. Keep the value behind a pointer."
        : component.transient   ? "it is transient, and pairs are always part of history."
        : component.on_instantiate == OnInstantiate::share
            ? "it is shared on instantiation, and pairs can only be copied or skipped."
        : options.on_target_destroyed > OnTargetDestroyed::refuse
            ? "its options are not values of varve::OnTargetDestroyed."
            : nullptr;
    if (problem != nullptr) {
        fail(Errc::invalid_component, "cannot use ", component.type.name,
             " as a relation: ", problem);
    }
    const bool inheritance = is_inheritance(*component.origin);
    options.transitive = options.transitive || inheritance;
    make_room(relations_, relations_.size() + 1);
    Account& account = store_.allocator.links;
    component.relation = account.create<Relation>(account, component, options);
    relations_.insert(std::ranges::upper_bound(relations_, component.public_id, {}, &Relation::id),
                      component.relation);
    is_a_ = inheritance ? component.relation : is_a_;
    ++store_.plan_epoch;
    return *component.relation;
}

Entity LinkedStore::owner_for(const Component& component, Entity entity) const noexcept {
    if (holds(component, component.records->find(entity))) {
        return entity;
    }
    return component.on_instantiate == OnInstantiate::share && entities.find(entity)
               ? links.sharer(component, link_to(entity))
               : Entity{};
}

const void* Lookup::see(const ComponentAccess& component, Entity entity) const noexcept {
    const void* const own = read(component, entity);
    if (own != nullptr || component.has_bit == component.id) {
        return own;
    }
    const auto& store = static_cast<const LinkedStore&>(*this);
    return read(component, store.owner_for(static_cast<const Component&>(component), entity));
}

} // namespace varve::detail

#include <varve/hierarchy.hpp>

#include "relation/link_source.hpp"

namespace varve {

using detail::Link;

Entity HierarchyView::parent(Entity child) const noexcept {
    return links_->occupant(links_->node(links_->link_if_alive(child)).parent);
}

std::size_t HierarchyView::depth(Entity entity) const noexcept {
    std::size_t count = 0;
    for (Link at = links_->node(links_->link_if_alive(entity)).parent; at != 0; ++count) {
        at = links_->node(at).parent;
    }
    return count;
}

Entity HierarchyView::root(Entity entity) const noexcept {
    Link at = links_->link_if_alive(entity);
    while (const Link parent = links_->node(at).parent) {
        at = parent;
    }
    return links_->occupant(at);
}

bool HierarchyView::is_ancestor(Entity ancestor, Entity entity) const noexcept {
    const Link wanted = links_->link_if_alive(ancestor);
    Link at = links_->node(links_->link_if_alive(entity)).parent;
    while (at != 0 && at != wanted) {
        at = links_->node(at).parent;
    }
    return at != 0;
}

} // namespace varve

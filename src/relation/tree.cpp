#include "relation/tree.hpp"

namespace varve::detail {

bool Tree::contains(Link top, Link link) const noexcept {
    return is_in_subtree(*this, top, link);
}

void Tree::place(Link child, Link parent, Link previous) noexcept {
    place_node(nodes, child, parent, previous);
    ++version;
}

void Tree::leave_parent(const TreeNode& node) noexcept {
    unlink_node(nodes, node);
}

} // namespace varve::detail

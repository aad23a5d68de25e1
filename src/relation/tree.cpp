#include "relation/tree.hpp"

namespace varve::detail {

// The way up from a descendant has no more steps than the subtree has nodes.
bool Tree::contains(Link top, Link link) const noexcept {
    for (Link counted = top; counted != 0 && link != 0;
         counted = next_in_subtree(*this, top, counted)) {
        if (link == top) {
            return true;
        }
        link = node(link).parent;
    }
    return false;
}

void Tree::place(Link child, Link parent, Link previous) noexcept {
    TreeNode& moved = nodes.edit(child);
    leave_parent(moved);
    moved.parent = parent;
    moved.previous = previous;
    moved.next = 0;
    if (parent != 0) {
        Chain& children = nodes.edit(parent).children;
        Link& before = previous != 0 ? nodes.edit(previous).next : children.first;
        moved.next = std::exchange(before, child);
        (moved.next != 0 ? nodes.edit(moved.next).previous : children.last) = child;
        ++children.size;
    }
    ++version;
}

void Tree::leave_parent(const TreeNode& node) noexcept {
    if (node.parent != 0) {
        Chain& children = nodes.edit(node.parent).children;
        (node.previous != 0 ? nodes.edit(node.previous).next : children.first) = node.next;
        (node.next != 0 ? nodes.edit(node.next).previous : children.last) = node.previous;
        --children.size;
    }
}

} // namespace varve::detail

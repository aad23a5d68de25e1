#pragma once

#include <cstdint>
#include <utility>

#include "relation/link_source.hpp"
#include "storage/paged_array.hpp"

namespace varve::detail {

// The members of Tree, for any `Nodes` that has `node(Link)` or `edit(Link)`.

// The way up from a descendant has no more steps than the subtree has nodes.
template <class Nodes>
bool is_in_subtree(const Nodes& nodes, Link top, Link link) noexcept {
    for (Link counted = top; counted != 0 && link != 0;
         counted = next_in_subtree(nodes, top, counted)) {
        if (link == top) {
            return true;
        }
        link = nodes.node(link).parent;
    }
    return false;
}

template <class Nodes>
VARVE_INLINE void unlink_node(Nodes& nodes, const TreeNode& node) noexcept {
    if (node.parent != 0) {
        Chain& children = nodes.edit(node.parent).children;
        (node.previous != 0 ? nodes.edit(node.previous).next : children.first) = node.next;
        (node.next != 0 ? nodes.edit(node.next).previous : children.last) = node.previous;
        --children.size;
    }
}

template <class Nodes>
VARVE_INLINE void place_node(Nodes& nodes, Link child, Link parent, Link previous) noexcept {
    TreeNode& moved = nodes.edit(child);
    unlink_node(nodes, moved);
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
}

// The hierarchy, as a node for each entity slot.
//
// Depths are not stored, so that moving a subtree takes constant time however large it is.
class Tree {
public:
    explicit Tree(Account& account) noexcept : nodes(account) {}

    [[nodiscard]] VARVE_INLINE const TreeNode& node(Link link) const noexcept {
        return nodes.find(link);
    }

    // Whether `link` is `top` or under it. The cost is the smaller of the depth of the one and the
    // size of the other's subtree, so a chain is cheap to build from either end.
    [[nodiscard]] bool contains(Link top, Link link) const noexcept;

    // Moves `child` to just after `previous` among the children of `parent`. Zeros stand for the
    // front and for no parent. Both nodes are covered.
    void place(Link child, Link parent, Link previous) noexcept;

    // Takes the node out of its parent's list, and leaves its own links as they are.
    void leave_parent(const TreeNode& node) noexcept;

    PagedArrayOf<TreeNode> nodes; // A map by link.
    std::uint64_t version = 0;
};

} // namespace varve::detail

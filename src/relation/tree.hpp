#pragma once

#include <cstdint>

#include "relation/link_source.hpp"
#include "storage/paged_array.hpp"

namespace varve::detail {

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

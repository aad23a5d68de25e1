#pragma once

#include <memory_resource>
#include <unordered_map>

#include "relation/tree.hpp"

namespace varve::detail {

// Changes to a hierarchy, kept apart from it as copies of the nodes that they touch.
class TreeDraft {
public:
    TreeDraft(const LinkSource& base, std::pmr::memory_resource& memory) noexcept
        : base_(base), nodes_(&memory) {}

    [[nodiscard]] const TreeNode& node(Link link) const noexcept {
        const auto found = nodes_.find(link);
        return found != nodes_.end() ? found->second : base_.node(link);
    }

    // After this for each of some children, they can all be placed under `parent`, which may be
    // zero.
    void prepare(Link child, Link parent) {
        const TreeNode own = node(child);
        for (const Link link :
             {child, own.parent, own.previous, own.next, parent, node(parent).children.last}) {
            if (link != 0) {
                nodes_.try_emplace(link, base_.node(link));
            }
        }
    }

    // Makes `child` the last child of `parent`, or a root.
    void place(Link child, Link parent) noexcept {
        const Link last = node(parent).children.last;
        if (last != child) {
            place_node(*this, child, parent, last);
        }
        ++version;
    }

    [[nodiscard]] TreeNode& edit(Link link) noexcept { return nodes_.find(link)->second; }

    void clear() noexcept {
        nodes_.clear();
        ++version;
    }

    std::uint64_t version = 0;

private:
    const LinkSource& base_;
    std::pmr::unordered_map<Link, TreeNode> nodes_;
};

} // namespace varve::detail

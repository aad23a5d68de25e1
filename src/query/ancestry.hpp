#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "base/allocator.hpp"
#include "relation/tree.hpp"

namespace varve::detail {

// One fact about nodes of the hierarchy that depends on their ancestors. It is remembered for one
// pass over a query's rows, so that the pass is linear however deep the hierarchy is.
class Ancestry {
public:
    explicit Ancestry(Account& account) noexcept : facts_(&account) {}

    // Forgets all.
    void begin(const Tree& tree) {
        grow_to(facts_, tree.nodes.size());
        if (++pass_ == 0) {
            std::ranges::fill(facts_, Fact{});
            pass_ = 1;
        }
    }

    [[nodiscard]] VARVE_INLINE std::uint32_t depth(const Tree& tree, Link link) noexcept {
        const TreeNode& node = tree.node(link);
        const std::uint32_t found = node.parent == 0     ? 0
                                    : knows(node.parent) ? facts_[node.parent].value + 1
                                                         : climb(tree, node.parent) + 1;
        if (node.children.first != 0) {
            facts_[link] = {pass_, found};
        }
        return found;
    }

    // The first of `start` and its ancestors that `accept(Link)` takes, or zero.
    template <class Accept>
    [[nodiscard]] Link nearest(const Tree& tree, Link start, Accept accept) noexcept {
        Link top = start;
        while (top != 0 && !knows(top) && !accept(top)) {
            top = tree.node(top).parent;
        }
        const Link found = top != 0 && knows(top) ? facts_[top].value : top;
        for (Link at = start; at != top; at = tree.node(at).parent) {
            facts_[at] = {pass_, found};
        }
        return found;
    }

private:
    struct Fact {
        std::uint32_t pass = 0;
        std::uint32_t value = 0;
    };

    [[nodiscard]] bool knows(Link link) const noexcept { return facts_[link].pass == pass_; }

    VARVE_NOINLINE std::uint32_t climb(const Tree& tree, Link start) noexcept {
        std::uint32_t steps = 0;
        Link top = start;
        for (; top != 0 && !knows(top); top = tree.node(top).parent) {
            ++steps;
        }
        std::uint32_t below = top != 0 ? facts_[top].value + steps : steps - 1;
        for (Link at = start; at != top; at = tree.node(at).parent) {
            facts_[at] = {pass_, below--};
        }
        return facts_[start].value;
    }

    Vector<Fact> facts_;
    std::uint32_t pass_ = 0;
};

// `Ancestry::nearest` for links that are not a world's, and so have no size to make room for.
class NearestAncestors {
public:
    // The first of the entity's ancestors that `accept(Entity)` takes, or null.
    template <class Accept>
    [[nodiscard]] Entity find(const LinkSource& links, Entity entity, Accept accept) {
        const Link start = links.node(link_to(entity)).parent;
        Link top = start;
        while (top != 0 && !known_.contains(top) && !accept(links.occupant(top))) {
            top = links.node(top).parent;
        }
        const Link found = known_.contains(top) ? known_[top] : top;
        for (Link at = start; at != top; at = links.node(at).parent) {
            known_[at] = found;
        }
        return links.occupant(found);
    }

private:
    std::unordered_map<Link, Link> known_;
};

} // namespace varve::detail

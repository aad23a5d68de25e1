#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>

#include "base/allocator.hpp"
#include "relation/tree.hpp"

namespace varve::detail {

// One fact about nodes of the hierarchy that depends on their ancestors. It is remembered for one
// pass over a query's rows, so that the pass is linear however deep the hierarchy is.
class Ancestry {
public:
    explicit Ancestry(Account& account) noexcept : facts_(&account), unplaced_(&account) {}

    // Forgets all.
    void begin(const Tree& tree) {
        grow_to(facts_, tree.nodes.size() + std::size_t{2});
        if (++pass_ == 0) {
            std::ranges::fill(facts_, Fact{});
            pass_ = 1;
        }
    }

    // A pass of its own, which finds the depth of each entity.
    void find_depths(const Tree& tree, std::span<const Entity> entities,
                     std::span<std::uint32_t> depths);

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

    // An entity whose parent's depth is not known yet.
    struct Unplaced {
        std::uint32_t index = 0;
        Link link = 0;
        Link parent = 0;
    };

    [[nodiscard]] bool knows(Link link) const noexcept { return facts_[link].pass == pass_; }

    std::uint32_t climb(const Tree& tree, Link start) noexcept;

    Vector<Fact> facts_; // By link. The last is for all the links past the tree's nodes.
    Vector<Unplaced> unplaced_;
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

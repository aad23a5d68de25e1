// The records that links are made of, and read access to them in a world or a snapshot alike.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <vector>

#include <varve/relations.hpp>

namespace varve::detail {

// A live entity's slot plus one, or zero for none. It needs no generation, because an entity's
// links go before it does.
using Link = std::uint32_t;

VARVE_INLINE Link link_to(Entity entity) noexcept {
    return entity ? entity.index() + 1 : 0;
}

// The ends of a doubly linked list, or zeros.
struct Chain {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t size = 0;
};

// One entity's place in the hierarchy. Roots are not listed, so they have no neighbours.
struct TreeNode {
    Link parent = 0;
    Link previous = 0;
    Link next = 0;
    Chain children;
};

// The two ends of a pair, as indexes.
enum Side : std::uint8_t { source_side, target_side };

inline Side opposite(Side side) noexcept {
    return side == source_side ? target_side : source_side;
}

// A pair is in two lists: that of its source's pairs, and that of its target's. Pairs are numbered
// from one. A number depends on what was removed before, so nothing observable may depend on it.
struct Pair {
    Link ends[2] = {};
    std::uint32_t previous[2] = {};
    std::uint32_t next[2] = {};
};

// One entity's pairs in one relation: those it is the source of, and those it is the target of.
struct PairLists {
    Chain of[2];
};

// The pairs of one relation. A symmetric one is stored with its source in the lower slot.
class PairSource {
public:
    [[nodiscard]] virtual std::uint32_t size() const noexcept = 0;
    [[nodiscard]] virtual const PairLists& lists(Link entity) const noexcept = 0;
    [[nodiscard]] virtual const Pair& pair(std::uint32_t number) const noexcept = 0;

    // Never null, not even for a tag.
    [[nodiscard]] virtual const void* value(std::uint32_t number) const noexcept = 0;

    // The number of the pair that is stored with these ends, or zero.
    [[nodiscard]] virtual std::uint32_t find_stored(Link source, Link target) const noexcept = 0;

    [[nodiscard]] VARVE_INLINE std::uint32_t find(Link source, Link target) const noexcept {
        const bool swapped = options.symmetric && target < source;
        return find_stored(swapped ? target : source, swapped ? source : target);
    }

    // How many entities the entity's pairs on this side lead to.
    [[nodiscard]] std::uint32_t degree(Link entity, Side side) const noexcept;

    // The first of those pairs, and the one after `number`. Zero at the end.
    [[nodiscard]] std::uint32_t first(Link entity, Side side) const noexcept;
    [[nodiscard]] std::uint32_t next(Link entity, Side side, std::uint32_t number) const noexcept;

    // The end of a pair that is not `entity`, if there is one.
    [[nodiscard]] Link other_end(std::uint32_t number, Link entity) const noexcept {
        const Pair& found = pair(number);
        return found.ends[source_side] ^ found.ends[target_side] ^ entity;
    }

    // Calls `visit(Link)` for each entity that the entity's pairs on this side lead to.
    template <class Visit>
    void for_each(Link entity, Side side, Visit visit) const {
        for (std::uint32_t at = first(entity, side); at != 0; at = next(entity, side, at)) {
            visit(other_end(at, entity));
        }
    }

    RelationOptions options;
    ComponentId id;
    std::string_view name;
    std::uint64_t version = 0; // Advances whenever a pair comes or goes.

protected:
    ~PairSource() = default;

private:
    [[nodiscard]] std::uint32_t skip_loop(Link entity, std::uint32_t number) const noexcept;
};

class LinkSource {
public:
    // The live entity in the slot, or null.
    [[nodiscard]] virtual Entity occupant(Link link) const noexcept = 0;

    // These give zeros, or nothing, for any link that has no such record.
    [[nodiscard]] virtual const TreeNode& node(Link link) const noexcept = 0;
    [[nodiscard]] virtual std::string_view name(Link link) const noexcept = 0;
    [[nodiscard]] virtual Link find_child(Link parent, std::string_view name) const noexcept = 0;

    // Advances whenever a node changes.
    [[nodiscard]] virtual std::uint64_t tree_version() const noexcept = 0;

    // Null for a type that was never defined or used as a relation. Throws for a foreign id.
    [[nodiscard]] virtual const PairSource* pairs(const TypeInfo& type) const = 0;
    [[nodiscard]] virtual const PairSource* pairs(ComponentId id) const = 0;
    [[nodiscard]] virtual std::vector<const PairSource*> all_pairs() const = 0;

    // For the working space of a read. Safe to use from any thread.
    [[nodiscard]] virtual std::pmr::memory_resource* scratch() const noexcept = 0;

    // Zero if the entity is dead.
    [[nodiscard]] Link link_if_alive(Entity entity) const noexcept {
        return occupant(link_to(entity)) == entity ? link_to(entity) : 0;
    }

protected:
    ~LinkSource() = default;
};

// The node after `at` in a depth-first walk of the descendants of `top`, which starts at `top`
// itself. Zero at the end. `Nodes` has `node(Link)`.
template <class Nodes>
Link next_in_subtree(const Nodes& nodes, Link top, Link at) noexcept {
    if (const Link child = nodes.node(at).children.first; child != 0) {
        return child;
    }
    while (at != top && nodes.node(at).next == 0) {
        at = nodes.node(at).parent;
    }
    return at != top ? nodes.node(at).next : 0;
}

template <class Nodes, class Visit>
void for_each_child(const Nodes& nodes, Link parent, Visit visit) {
    for (Link at = nodes.node(parent).children.first; at != 0; at = nodes.node(at).next) {
        visit(at);
    }
}

// Adds all that chains of pairs lead to from `origin` to `found`, nearest first. It stops early,
// and returns true, on reaching `goal`.
bool find_reachable(const PairSource& pairs, Link origin, Side side, Link goal,
                    std::pmr::vector<Link>& found);

// Whether there is such a pair, or for a transitive relation a chain of them.
bool leads_to(const PairSource& pairs, Link source, Link target, std::pmr::memory_resource* memory);

// The first result of `probe(Link)` that is true, among the entity's bases and theirs, depth first.
// The recursion is bounded by `limits::inheritance_depth`. `Pairs` is a PairSource.
template <class Pairs, class Probe>
auto search_bases(const Pairs& is_a, Link entity, const Probe& probe) noexcept
    -> decltype(probe(entity)) {
    for (std::uint32_t at = is_a.lists(entity).of[source_side].first; at != 0;) {
        const Pair& pair = is_a.pair(at);
        if (const auto found = probe(pair.ends[target_side])) {
            return found;
        }
        if (const auto found = search_bases(is_a, pair.ends[target_side], probe)) {
            return found;
        }
        at = pair.next[source_side];
    }
    return {};
}

} // namespace varve::detail

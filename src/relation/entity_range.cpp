#include <varve/entity_range.hpp>

#include "base/bits.hpp"
#include "base/fail.hpp"
#include "relation/link_source.hpp"

namespace varve {
namespace {

using detail::Link;
using detail::link_to;
using detail::Path;

detail::Side side_of(Path path) noexcept {
    return path == Path::targets ? detail::source_side : detail::target_side;
}

Link origin_of(const detail::Route& route) noexcept {
    const bool needs_pairs = route.path == Path::targets || route.path == Path::sources;
    return route.links == nullptr || (needs_pairs && route.pairs == nullptr)
               ? 0
               : route.links->link_if_alive(route.origin);
}

// The number of the pair between the route's origin and `end`, or zero.
std::uint32_t pair_with(const detail::Route& route, Entity end) noexcept {
    const Link origin = origin_of(route);
    const Link other = route.links->link_if_alive(end);
    return route.path == Path::targets ? route.pairs->find(origin, other)
                                       : route.pairs->find(other, origin);
}

// Adds a node to a trail, or takes it out again.
void toggle_in(detail::Trail& trail, const detail::LinkSource& links, Link link) noexcept {
    const detail::TreeNode& node = links.node(link);
    const std::uint64_t place = detail::mix(std::uint64_t{link} << 32U | node.parent);
    trail.by_previous ^= detail::mix(place + node.previous);
    trail.by_next ^= detail::mix(place + node.next);
}

} // namespace

EntityRange::Iterator EntityRange::begin() const noexcept {
    Iterator first;
    const Link origin = origin_of(route_);
    if (origin == 0) {
        return first;
    }
    const detail::LinkSource& links = *route_.links;
    first.route_ = route_;
    if (route_.path == Path::targets || route_.path == Path::sources) {
        first.left_ = route_.pairs->degree(origin, side_of(route_.path));
        first.enter_pair(route_.pairs->first(origin, side_of(route_.path)));
    } else if (route_.path == Path::ancestors) {
        first.enter_ancestor(links.occupant(links.node(origin).parent));
    } else if (route_.path == Path::descendants) {
        first.current_ = route_.origin;
        first.version_ = links.tree_version();
        first.next_descendant();
    } else {
        first.left_ = links.node(origin).children.size;
        first.last_ = links.occupant(links.node(origin).children.last);
        first.enter_child(links.occupant(links.node(origin).children.first));
    }
    return first;
}

std::size_t EntityRange::size() const {
    const Link origin = origin_of(route_);
    if (origin == 0) {
        return 0;
    }
    if (route_.path == Path::targets || route_.path == Path::sources) {
        return route_.pairs->degree(origin, side_of(route_.path));
    }
    return route_.path == Path::children ? route_.links->node(origin).children.size
                                         : static_cast<std::size_t>(std::distance(begin(), end()));
}

EntityRange::Iterator& EntityRange::Iterator::operator++() {
    const detail::LinkSource& links = *route_.links;
    switch (route_.path) {
    case Path::children:
        next_child();
        break;
    case Path::descendants:
        next_descendant();
        break;
    case Path::ancestors:
        if (links.link_if_alive(current_) == 0 || (next_ && links.link_if_alive(next_) == 0)) {
            fail_lost();
        }
        enter_ancestor(next_);
        break;
    case Path::targets:
    case Path::sources:
        next_pair();
        break;
    }
    return *this;
}

void EntityRange::Iterator::enter_child(Entity child) noexcept {
    const detail::LinkSource& links = *route_.links;
    const detail::TreeNode& node = links.node(link_to(child));
    current_ = child;
    previous_ = links.occupant(node.previous);
    next_ = links.occupant(node.next);
    version_ = links.tree_version();
}

void EntityRange::Iterator::enter_ancestor(Entity ancestor) noexcept {
    current_ = ancestor;
    next_ = route_.links->occupant(route_.links->node(link_to(ancestor)).parent);
}

void EntityRange::Iterator::enter_pair(std::uint32_t number) noexcept {
    const detail::PairSource& pairs = *route_.pairs;
    const Link origin = link_to(route_.origin);
    const auto end_of = [&](std::uint32_t at) {
        return at != 0 ? route_.links->occupant(pairs.other_end(at, origin)) : Entity{};
    };
    current_ = end_of(number);
    next_pair_ = number != 0 ? pairs.next(origin, side_of(route_.path), number) : 0;
    next_ = end_of(next_pair_);
    version_ = pairs.version;
}

// After a change, it goes by whichever of the two children still follows what it did.
void EntityRange::Iterator::next_child() {
    const detail::LinkSource& links = *route_.links;
    const auto follows = [&](Entity child, Entity previous) {
        const detail::TreeNode& node = links.node(links.link_if_alive(child));
        return node.parent != 0 && node.parent == origin_of(route_) &&
               links.occupant(node.previous) == previous;
    };
    last_ = current_ == last_ ? Entity{} : last_;
    if (--left_ == 0 || !next_) {
        // Children that were put in ahead have used up the steps of those that were there.
        if (next_ && last_) {
            fail_lost();
        }
        current_ = {};
        return;
    }
    if (version_ != links.tree_version() && !follows(next_, current_)) {
        if (follows(current_, previous_)) {
            next_ = links.occupant(links.node(link_to(current_)).next);
        } else if (!follows(next_, previous_) && !follows(next_, {})) {
            fail_lost();
        }
    }
    enter_child(next_);
}

void EntityRange::Iterator::next_descendant() {
    const detail::LinkSource& links = *route_.links;
    const Link top = link_to(route_.origin);
    if (std::exchange(version_, links.tree_version()) != links.tree_version()) {
        check_trail();
    }
    Link at = link_to(current_);
    Link next = links.node(at).children.first;
    for (; next == 0 && at != top; at = links.node(at).parent) {
        toggle_in(trail_, links, at);
        next = links.node(at).next;
    }
    if (next != 0) {
        toggle_in(trail_, links, next);
    }
    current_ = links.occupant(next);
}

// The loop can go on if the way down to its entity is the same, going by either neighbours.
void EntityRange::Iterator::check_trail() {
    const detail::LinkSource& links = *route_.links;
    detail::Trail now;
    Link at = links.link_if_alive(current_);
    for (; at != 0 && at != link_to(route_.origin); at = links.node(at).parent) {
        toggle_in(now, links, at);
    }
    if (at == 0 || (now.by_previous != trail_.by_previous && now.by_next != trail_.by_next)) {
        fail_lost();
    }
    trail_ = now;
}

void EntityRange::Iterator::next_pair() {
    const detail::PairSource& pairs = *route_.pairs;
    if (--left_ == 0 || !next_ || version_ == pairs.version) {
        enter_pair(left_ != 0 ? next_pair_ : 0);
        return;
    }
    const std::uint32_t current = pair_with(route_, current_);
    const std::uint32_t next = pair_with(route_, next_);
    const std::uint32_t after_current =
        current != 0 ? pairs.next(link_to(route_.origin), side_of(route_.path), current) : 0;
    if (current != 0 ? next != 0 && next != after_current : next == 0) {
        fail_lost();
    }
    enter_pair(current != 0 ? after_current : next);
}

void EntityRange::Iterator::fail_lost() const {
    detail::fail(Errc::iterating, "a loop over the links of ", route_.origin, " cannot go on from ",
                 current_,
                 ": its body has changed or destroyed the way. Copy the range to a vector first, "
                 "or record the changes in a varve::Commands.");
}

} // namespace varve

#include "relation/link_source.hpp"

#include <unordered_set>

namespace varve::detail {

// An entity's symmetric pairs are those of both its lists, with a pair to itself counted once.

std::uint32_t PairSource::degree(Link entity, Side side) const noexcept {
    const PairLists& own = lists(entity);
    if (!options.symmetric) {
        return own.of[side].size;
    }
    return own.of[source_side].size + own.of[target_side].size -
           (find_stored(entity, entity) != 0 ? 1 : 0);
}

std::uint32_t PairSource::first(Link entity, Side side) const noexcept {
    const PairLists& own = lists(entity);
    if (!options.symmetric) {
        return own.of[side].first;
    }
    return own.of[source_side].first != 0 ? own.of[source_side].first : own.of[target_side].first;
}

std::uint32_t PairSource::next(Link entity, Side side, std::uint32_t number) const noexcept {
    const Pair& current = pair(number);
    if (!options.symmetric) {
        return current.next[side];
    }
    if (current.ends[source_side] != entity) {
        return skip_loop(entity, current.next[target_side]);
    }
    return current.next[source_side] != 0 ? current.next[source_side]
                                          : skip_loop(entity, lists(entity).of[target_side].first);
}

std::uint32_t PairSource::skip_loop(Link entity, std::uint32_t number) const noexcept {
    return number != 0 && pair(number).ends[source_side] == entity ? pair(number).next[target_side]
                                                                   : number;
}

bool find_reachable(const PairSource& pairs, Link origin, Side side, Link goal,
                    std::pmr::vector<Link>& found) {
    std::pmr::monotonic_buffer_resource memory(found.get_allocator().resource());
    std::pmr::unordered_set<Link> seen(&memory);
    std::size_t next = found.size();
    for (Link from = origin;; from = found[next++]) {
        pairs.for_each(from, side, [&](Link end) {
            if (seen.insert(end).second) {
                found.push_back(end);
            }
        });
        if (seen.contains(goal) || next == found.size()) {
            return seen.contains(goal);
        }
    }
}

bool leads_to(const PairSource& pairs, Link source, Link target,
              std::pmr::memory_resource* memory) {
    if (pairs.find(source, target) != 0) {
        return true;
    }
    if (!pairs.options.transitive || pairs.first(target, target_side) == 0) {
        return false;
    }
    std::byte local[2048];
    std::pmr::monotonic_buffer_resource buffer(local, sizeof local, memory);
    std::pmr::vector<Link> found(&buffer);
    return find_reachable(pairs, source, source_side, target, found);
}

} // namespace varve::detail

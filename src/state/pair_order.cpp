#include "state/pair_order.hpp"

#include <algorithm>

namespace varve::detail {
namespace {

// Lists the pairs that are waiting, each once both of its predecessors are not.
std::vector<std::uint32_t> release_pairs(const PairSource& pairs, std::vector<std::uint32_t> open,
                                         std::vector<bool> waits) {
    const auto is_ready = [&](std::uint32_t number) {
        const Pair& pair = pairs.pair(number);
        return waits[number] && !waits[pair.previous[source_side]] &&
               !waits[pair.previous[target_side]];
    };
    std::erase_if(open, [&](std::uint32_t number) { return !is_ready(number); });
    std::ranges::sort(open, std::ranges::greater(), [&pairs](std::uint32_t number) {
        return pairs.pair(number).ends[source_side];
    });
    std::vector<std::uint32_t> order;
    order.reserve(static_cast<std::size_t>(std::ranges::count(waits, true)));
    while (!open.empty()) {
        const std::uint32_t number = open.back();
        open.pop_back();
        waits[number] = false;
        order.push_back(number);
        for (const Side side : {target_side, source_side}) {
            if (const std::uint32_t next = pairs.pair(number).next[side];
                next != 0 && is_ready(next)) {
                open.push_back(next);
            }
        }
    }
    return order;
}

} // namespace

std::vector<std::uint32_t> order_pairs(const PairSource& pairs) {
    std::vector<std::uint32_t> first;
    for (std::uint32_t number = 1; number <= pairs.size(); ++number) {
        const Pair& pair = pairs.pair(number);
        if ((pair.previous[source_side] | pair.previous[target_side]) == 0) {
            first.push_back(number);
        }
    }
    std::vector<bool> waits(std::size_t{pairs.size()} + 1, true);
    waits[0] = false;
    return release_pairs(pairs, std::move(first), std::move(waits));
}

std::vector<std::uint32_t> order_pairs_from(const PairSource& pairs,
                                            std::span<const std::uint32_t> first) {
    std::vector<bool> waits(std::size_t{pairs.size()} + 1);
    std::vector<std::uint32_t> found;
    const auto add = [&](std::uint32_t number) {
        if (number != 0 && !waits[number]) {
            waits[number] = true;
            found.push_back(number);
        }
    };
    std::ranges::for_each(first, add);
    for (std::size_t next = 0; next != found.size(); ++next) {
        std::ranges::for_each(pairs.pair(found[next]).next, add);
    }
    return release_pairs(pairs, std::move(found), std::move(waits));
}

} // namespace varve::detail

// A pair is only ever added at the end of its two lists, so some order of adding gives them all.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "relation/link_source.hpp"

namespace varve::detail {

// The numbers of all pairs, in such an order. It depends only on the lists.
std::vector<std::uint32_t> order_pairs(const PairSource& pairs);

// The same for these pairs, and all that follow one of them.
std::vector<std::uint32_t> order_pairs_from(const PairSource& pairs,
                                            std::span<const std::uint32_t> first);

} // namespace varve::detail

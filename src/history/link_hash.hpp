// The hash of links, as a sum over children, names and pairs. It is zero where there are none.
#pragma once

#include <cstdint>

#include "history/link_image.hpp"
#include "history/link_tracker.hpp"

namespace varve::detail {

// Reads only the blocks that changed. Both throw if a pair's value cannot be hashed.
std::uint64_t rehash_links(LinkTracker& tracker, Account& scratch);

std::uint64_t hash_links(const LinkImage& links);

} // namespace varve::detail

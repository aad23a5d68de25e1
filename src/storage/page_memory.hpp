// Where pages get their memory.
//
// A CPU's prefetcher takes kilobytes to get up to speed on a stream, so a loop over columns that
// jump every 4,096 rows runs a fifth slower than one over arrays. Neighbouring pages of a large
// table therefore share a slab, in which each column runs on from one page to the next.
#pragma once

#include <cstdint>

#include "base/allocator.hpp"
#include "storage/page.hpp"

namespace varve::detail {

// Makes a page with no rows and no marks.
[[nodiscard]] Page* make_page(Account& account, Table& table, std::uint32_t first_row,
                              std::uint32_t capacity);

// A slab goes with the last of its pages.
void free_page(Account& account, Page& page) noexcept;

[[nodiscard]] bool share_a_slab(const Page& one, const Page& other) noexcept;

} // namespace varve::detail

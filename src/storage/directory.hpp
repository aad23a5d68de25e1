// Upkeep of the per-component directories that lookups by id go through.
//
// A directory is indexed by the low bits of a page's id. It doubles to resolve a collision while it
// stays within a constant factor of the component's pages, so its size never depends on how many
// pages other components have. A page that loses a collision is found through its table.
#pragma once

#include <cstdint>

#include "storage/component.hpp"
#include "storage/page.hpp"

namespace varve::detail {

void list_column(Page& page, std::uint32_t column) noexcept;
void unlist_column(Page& page, std::uint32_t column) noexcept;

// Rebuilds the directory no larger than the component's pages call for.
void shrink_directory(Component& component) noexcept;

} // namespace varve::detail

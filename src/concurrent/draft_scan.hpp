#pragma once

#include <cstddef>
#include <span>

#include <varve/detail/walk.hpp>

namespace varve::detail {

class Draft;

// Runs a query in a transaction, and returns the number of matches. `visit` gets one row at a time,
// and may be null.
std::size_t scan_draft(Draft& draft, std::span<const TermSpec> terms, void* callback,
                       void (*visit)(void* callback, const Runs& runs));

} // namespace varve::detail

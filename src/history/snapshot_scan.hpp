#pragma once

#include <cstddef>
#include <span>

#include <varve/snapshot.hpp>

namespace varve::detail {

// Calls `visit`, which may be null, for runs of matches until it sets `stop`. Returns their number.
std::size_t scan_by_id(const Snapshot& snapshot, std::span<const Term> terms, void* closure,
                       void (*visit)(void* closure, const Runs& runs), const bool& stop);

} // namespace varve::detail

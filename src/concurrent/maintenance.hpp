// Work that changes put off because of holds or readers. None of it waits.
#pragma once

#include "concurrent/shared_state.hpp"

namespace varve::detail {

MaintenanceReport maintain(SharedState& state) noexcept;

// Compacts the tables that a walker is about to visit, and the one that has waited longest. It
// needs the sole latch.
void maintain_for(SharedState& state, const Walker& walker) noexcept;

} // namespace varve::detail

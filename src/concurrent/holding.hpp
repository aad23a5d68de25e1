// Taking and ending holds.
#pragma once

#include <string_view>

#include "concurrent/shared_state.hpp"

namespace varve::detail {

// The mode in which a hold can be taken. One that writes marks blocks and tells the
// journal, and tracking looks at other threads' holds.
VARVE_INLINE LatchMode mode_for_hold(const SharedState& state, bool writes) noexcept {
    return writes || state.tracks_access ? LatchMode::sole : LatchMode::shared;
}

// Checks a hold that is about to be taken, makes room for it and notes what it may write.
void prepare_hold(Session& session, const Hold& hold);

// Takes a hold that was prepared, under a new number.
Ticket take_hold(Participant& me, const Hold& hold) noexcept;

Ticket take_exclusive(SharedState& state, std::string_view verb, std::string_view name);

} // namespace varve::detail

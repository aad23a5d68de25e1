#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "storage/component.hpp"

namespace varve::detail {

struct WorldState;

// How far one Changed or Added term of one system has read.
struct ChangeCursor {
    std::string key;
    const TypeInfo* type = nullptr; // Null if it was described at run time, and goes by `name`.
    std::string name;
    Event event = changed_event;
    Tick tick = 0; // Zero takes every row.

    // Stamps are not part of a snapshot, and ticks mean nothing without them. So a snapshot lists
    // the rows that the term has yet to see, and a restore stamps those afresh.
    std::vector<Entity> unseen;

    // What a file said of a cursor whose C++ type the world lacks, to be saved again as it was.
    std::string saved_term{};
    bool saved_has_run = false;
};

// A resource. Entries never move, except by a restore.
struct ChangeCursors {
    std::list<ChangeCursor> all;
};

// Ticks differ between a first run and a replay that means the same.
inline std::uint64_t varve_hash(const ChangeCursors& /*cursors*/) noexcept {
    return 0;
}

// The cursor's tick, or zero if the stamps that it was for are gone.
inline Tick valid_tick(const ChangeCursor& cursor, const Component& component) noexcept {
    return component.stamped[cursor.event] && cursor.tick > component.stamped_since[cursor.event]
               ? cursor.tick
               : 0;
}

// A cursor outlives its system's query, so call this before such a query or a cursor goes.
void keep_stamps_for_cursors(WorldState& world) noexcept;

void list_unseen_rows(WorldState& world);
void stamp_unseen_rows(WorldState& world) noexcept;

} // namespace varve::detail

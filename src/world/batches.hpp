// What the batch verbs share with each other, and with the playback of commands.
#pragma once

#include <algorithm>
#include <span>

#include "world/state.hpp"

namespace varve::detail {

// The verbs without their checks for another change, and without the end of their reaction.
void set_batch(WorldState& world, std::span<const Entity> ids, const Part& part,
               Reaction& reaction);
std::size_t remove_batch(WorldState& world, std::span<const Entity> ids, Component& component,
                         Reaction& reaction);
std::size_t destroy_batch(WorldState& world, std::span<const Entity> ids, Reaction& reaction);

// Plans the notices for an observed component that is set, or else removed, once for each entity.
// It uses the world's selection.
void expect_batch(WorldState& world, std::span<const Entity> ids, const Component& component,
                  Presence after);

// Plans those for all that the world's cascade destroys.
void expect_cascade(WorldState& world);

inline std::span<const Entity> entities_of(Row first, std::uint32_t count) noexcept {
    return {first.page->entities + first.index, count};
}

// Selects the rows that `records` has for these ids, among those that `accept` takes.
// Ids in row order, as a batch spawn or a query gives them, are selected a run at a time.
template <class Accept>
void select(WorldState& world, const RecordView& records, std::span<const Entity> ids,
            Accept accept) {
    Location previous;
    for (std::size_t index = 0; index < ids.size();) {
        prefetch_ahead(records, ids, index);
        const Location at = records.find(ids[index]);
        std::uint32_t count = 1;
        if (at && accept(at)) {
            if (at.bits == previous.bits + 1) {
                const Row row = world.row_at(at);
                const std::span<const Entity> rest = entities_of(row, row.page->size - row.index);
                count = narrow(static_cast<std::size_t>(
                    std::ranges::mismatch(rest, ids.subspan(index)).in1 - rest.begin()));
                world.selection.add(at, count);
            } else {
                world.selection.add(at);
            }
        }
        previous = at;
        index += count;
    }
}

template <class Visit>
void for_each_entity(const Selection& selection, const Selection::Group& group, Visit visit) {
    selection.for_each_selected(group, [&](Row row, std::uint32_t count) {
        for (; count != 0; --count, ++row.index) {
            visit(row.page->entities[row.index], row.location());
        }
    });
}

inline void erase_from_set(Selection& selection, const Selection::Group& group) noexcept {
    Records& records = group.table->records;
    for_each_entity(selection, group, [&records](Entity entity, Location) {
        records.edit(entity.index()).location = {};
    });
    selection.erase(group);
}

} // namespace varve::detail

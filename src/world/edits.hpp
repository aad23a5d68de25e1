// Changes to one entity, which the verbs of World and the playback of commands share.
#pragma once

#include "storage/rows.hpp"
#include "storage/store.hpp"

namespace varve::detail {

// Appends the row that `next_row` gave to a sparse component's table.
VARVE_INLINE void append_to_set(SparseSet& set, Row row, Entity entity) noexcept {
    row.page->entities[row.index] = entity;
    set.records.place(entity, row.location());
    set.table.append(row);
}

VARVE_INLINE void erase_from_set(Store& store, SparseSet& set, Entity entity,
                                 Location at) noexcept {
    set.records.edit(entity.index()).location = {};
    erase_row(store.row_at(at));
}

// The entity reads as dead by the time its destructors run.
VARVE_INLINE void erase_entity(Store& store, Entity entity, Location home) noexcept {
    store.index.release(entity);
    for (const Component* component : store.registry.sparse()) {
        if (const Location at = component->set->view.find(entity)) {
            erase_from_set(store, *component->set, entity, at);
        }
    }
    erase_row(store.row_at(home));
}

} // namespace varve::detail

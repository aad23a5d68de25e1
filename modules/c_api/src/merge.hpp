// What a merge from a snapshot and one from a save have in common.
#pragma once

#include <varve/merge.hpp>

#include "handles.hpp"

struct VarveEntityMap {
    std::pmr::memory_resource* memory;
    varve::EntityMap map{};
};

namespace varve::c_api {

// Calls `merge(World&, MergeOptions)`. The handle is made first, so that nothing can fail once the
// world has changed.
template <class Merge>
void merge_into(VarveWorld* world, const VarveMergeOptions& where, VarveEntityMap** map,
                Merge merge) {
    World& target = world_of(world);
    const MergeOptions options{.parent = to_entity(where.parent)};
    if (map == nullptr) {
        merge(target, options);
        return;
    }
    auto* const made = make_handle<VarveEntityMap>(world->memory);
    try {
        made->map = merge(target, options);
    } catch (...) {
        destroy_handle(made, "map");
        throw;
    }
    *map = made;
}

} // namespace varve::c_api

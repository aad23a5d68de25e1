// Snapshots and state hashes.
#include <varve/history.hpp>

#include "handles.hpp"

using namespace varve::c_api;

namespace {

// Empty if the snapshot was loaded and none of its entities has the component.
std::optional<varve::ComponentId> id_within(const VarveSnapshot* snapshot,
                                            VarveComponent component) {
    const auto& own_ids = required(snapshot, "snapshot").own_ids;
    const varve::ComponentId id = to_id(component);
    if (!own_ids || !id) {
        return id;
    }
    const auto found = own_ids->find(id);
    return found != own_ids->end() ? std::optional(found->second) : std::nullopt;
}

} // namespace

VarveStatus varve_snapshot_create(VarveWorld* world, VarveSnapshot** snapshot) {
    return guarded(__func__, [&] {
        VarveSnapshot*& made = result(snapshot, "snapshot");
        varve::Snapshot taken = varve::snapshot(world_of(world));
        made = make_handle<VarveSnapshot>(world->memory, std::move(taken));
    });
}

VarveStatus varve_snapshot_destroy(VarveSnapshot* snapshot) {
    return guarded(__func__, [&] { destroy_handle(snapshot, "snapshot"); });
}

VarveStatus varve_restore(VarveWorld* world, const VarveSnapshot* snapshot) {
    return guarded(__func__, [&] { varve::restore(world_of(world), snapshot_of(snapshot)); });
}

VarveStatus varve_snapshot_size(const VarveSnapshot* snapshot, size_t* size) {
    return guarded(__func__, [&] {
        size_t& answer = result(size, "size");
        answer = snapshot_of(snapshot).size();
    });
}

VarveStatus varve_snapshot_alive(const VarveSnapshot* snapshot, VarveEntity entity, bool* alive) {
    return guarded(__func__, [&] {
        bool& answer = result(alive, "alive");
        answer = snapshot_of(snapshot).alive(to_entity(entity));
    });
}

VarveStatus varve_snapshot_has(const VarveSnapshot* snapshot, VarveEntity entity,
                               VarveComponent component, bool* has) {
    return guarded(__func__, [&] {
        bool& answer = result(has, "has");
        const std::optional<varve::ComponentId> id = id_within(snapshot, component);
        answer = id && snapshot->snapshot.has(to_entity(entity), *id);
    });
}

VarveStatus varve_snapshot_get(const VarveSnapshot* snapshot, VarveEntity entity,
                               VarveComponent component, const void** value) {
    return guarded(__func__, [&] {
        const void*& answer = result(value, "value");
        const std::optional<varve::ComponentId> id = id_within(snapshot, component);
        if (!id) {
            throw StatusError(
                snapshot->snapshot.alive(to_entity(entity)) ? VARVE_ERROR_MISSING_COMPONENT
                                                            : VARVE_ERROR_DEAD_ENTITY,
                "no entity of the save has this component. Check with varve_snapshot_has.");
        }
        answer = snapshot->snapshot.get(to_entity(entity), *id);
    });
}

VarveStatus varve_state_hash(VarveWorld* world, uint64_t* hash) {
    return guarded(__func__, [&] {
        uint64_t& answer = result(hash, "hash");
        answer = varve::state_hash(world_of(world));
    });
}

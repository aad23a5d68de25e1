// Snapshots and state hashes.
#include <varve/history.hpp>

#include "handles.hpp"

using namespace varve::c_api;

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
        answer = snapshot_of(snapshot).has(to_entity(entity), to_id(component));
    });
}

VarveStatus varve_snapshot_get(const VarveSnapshot* snapshot, VarveEntity entity,
                               VarveComponent component, const void** value) {
    return guarded(__func__, [&] {
        const void*& answer = result(value, "value");
        answer = snapshot_of(snapshot).get(to_entity(entity), to_id(component));
    });
}

VarveStatus varve_state_hash(VarveWorld* world, uint64_t* hash) {
    return guarded(__func__, [&] {
        uint64_t& answer = result(hash, "hash");
        answer = varve::state_hash(world_of(world));
    });
}

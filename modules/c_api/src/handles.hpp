// What the opaque handles hold, and how they are made and destroyed.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <varve/commands.hpp>
#include <varve/snapshot.hpp>
#include <varve/varve.h>
#include <varve/world.hpp>

#include "arguments.hpp"
#include "errors.hpp"

// In each, `memory` is where the handle itself came from, or null if a schedule lends it to a
// system. `owner` is only compared, as that world may be gone.

struct VarveWorld {
    std::pmr::memory_resource* memory;
    varve::World world;
};

struct VarveQuery {
    std::pmr::memory_resource* memory;
    const VarveWorld* owner;
    varve::DynamicQuery query;
};

struct VarveCommands {
    std::pmr::memory_resource* memory;
    const VarveWorld* owner;
    std::optional<varve::Commands> own;
    varve::Commands* lent = nullptr;
};

struct VarveSnapshot {
    std::pmr::memory_resource* memory;
    varve::Snapshot snapshot;
    // One that was loaded has component ids of its own. These are they, by those of its world.
    std::optional<std::unordered_map<varve::ComponentId, varve::ComponentId>> own_ids{};
};

struct VarveBuffer {
    std::pmr::memory_resource* memory;
    std::vector<std::byte> bytes{};
};

namespace varve::c_api {

// Marks a handle and its world as running a callback on this thread, which must not destroy them.
class InUse {
public:
    InUse(const VarveWorld* world, const void* handle) noexcept;
    InUse(const InUse&) = delete;
    InUse& operator=(const InUse&) = delete;
    ~InUse();

    static void check_destroyable(const void* handle, const char* name);

private:
    const VarveWorld* world_;
    const void* handle_;
    const InUse* outer_;
};

// `members` follow `memory`. Moving them must not throw.
template <class Handle, class... Members>
Handle* make_handle(std::pmr::memory_resource* memory, Members&&... members) {
    return ::new (memory->allocate(sizeof(Handle), alignof(Handle)))
        Handle{memory, std::forward<Members>(members)...};
}

template <class Handle>
void destroy_handle(Handle* handle, const char* name) {
    if (handle == nullptr) {
        return;
    }
    std::pmr::memory_resource* const memory = handle->memory;
    if (memory == nullptr) {
        fail_argument(name, "belongs to a system, and its schedule destroys it.");
    }
    InUse::check_destroyable(handle, name);
    handle->~Handle();
    memory->deallocate(handle, sizeof(Handle), alignof(Handle));
}

inline World& world_of(VarveWorld* world) {
    return required(world, "world").world;
}

inline const World& world_of(const VarveWorld* world) {
    return required(world, "world").world;
}

inline const Snapshot& snapshot_of(const VarveSnapshot* snapshot) {
    return required(snapshot, "snapshot").snapshot;
}

DynamicQuery make_query(World& world, const VarveQueryDesc& desc);

} // namespace varve::c_api

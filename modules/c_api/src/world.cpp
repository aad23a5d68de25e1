// Worlds and their resources.
#include <string>

#include "handles.hpp"
#include "memory.hpp"

using namespace varve::c_api;

namespace {

template <class Pointer>
Pointer present_resource(Pointer value, const varve::World& world, VarveComponent type) {
    if (value == nullptr) {
        throw StatusError(VARVE_ERROR_MISSING_COMPONENT,
                          "the world has no resource " + std::string(world.info(to_id(type)).name) +
                              ". Give it one with varve_resource_set.");
    }
    return value;
}

} // namespace

VarveStatus varve_world_create(const VarveWorldOptions* options, VarveWorld** world) {
    return guarded(__func__, [&] {
        VarveWorld*& made = result(world, "world");
        const VarveAllocator allocator = or_defaults(options).allocator;
        if (allocator.allocate == nullptr && allocator.deallocate == nullptr) {
            made = make_handle<VarveWorld>(std::pmr::new_delete_resource(), varve::World());
            return;
        }
        required(allocator.allocate, "allocator.allocate");
        required(allocator.deallocate, "allocator.deallocate");
        const CMemory::Start start(allocator);
        made = make_handle<VarveWorld>(&start.memory(), varve::World({.memory = &start.memory()}));
    });
}

VarveStatus varve_world_destroy(VarveWorld* world) {
    return guarded(__func__, [&] { destroy_handle(world, "world"); });
}

VarveStatus varve_world_size(const VarveWorld* world, size_t* size) {
    return guarded(__func__, [&] {
        size_t& answer = result(size, "size");
        answer = world_of(world).size();
    });
}

VarveStatus varve_world_shrink(VarveWorld* world) {
    return guarded(__func__, [&] { world_of(world).shrink(); });
}

VarveStatus varve_resource_set(VarveWorld* world, VarveComponent type, const void* value) {
    return guarded(__func__, [&] { world_of(world).set_resource(to_id(type), value); });
}

VarveStatus varve_resource_remove(VarveWorld* world, VarveComponent type) {
    return guarded(__func__, [&] { world_of(world).remove_resource(to_id(type)); });
}

VarveStatus varve_resource_has(const VarveWorld* world, VarveComponent type, bool* has) {
    return guarded(__func__, [&] {
        bool& answer = result(has, "has");
        answer = world_of(world).try_resource(to_id(type)) != nullptr;
    });
}

VarveStatus varve_resource_get(const VarveWorld* world, VarveComponent type, const void** value) {
    return guarded(__func__, [&] {
        const void*& answer = result(value, "value");
        const varve::World& source = world_of(world);
        answer = present_resource(source.try_resource(to_id(type)), source, type);
    });
}

VarveStatus varve_resource_get_mut(VarveWorld* world, VarveComponent type, void** value) {
    return guarded(__func__, [&] {
        void*& answer = result(value, "value");
        varve::World& source = world_of(world);
        answer = present_resource(source.try_resource_mut(to_id(type)), source, type);
    });
}

// The hierarchy and names.
#include "handles.hpp"

using namespace varve::c_api;

VarveStatus varve_attach(VarveWorld* world, VarveEntity child, VarveEntity parent) {
    return guarded(
        __func__, [&] { world_of(world).hierarchy().attach(to_entity(child), to_entity(parent)); });
}

VarveStatus varve_detach(VarveWorld* world, VarveEntity child) {
    return guarded(__func__, [&] { world_of(world).hierarchy().detach(to_entity(child)); });
}

VarveStatus varve_parent(const VarveWorld* world, VarveEntity child, VarveEntity* parent) {
    return guarded(__func__, [&] {
        VarveEntity& answer = result(parent, "parent");
        answer = world_of(world).hierarchy().parent(to_entity(child)).bits();
    });
}

VarveStatus varve_children(const VarveWorld* world, VarveEntity parent, VarveEntity* children,
                           size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        size_t& total = result(count, "count");
        const std::span<VarveEntity> room = array(children, capacity, "children");
        const varve::EntityRange range = world_of(world).hierarchy().children(to_entity(parent));
        auto child = range.begin();
        for (size_t at = 0; at < room.size() && child != range.end(); ++at, ++child) {
            room[at] = (*child).bits();
        }
        total = range.size();
    });
}

VarveStatus varve_name_set(VarveWorld* world, VarveEntity entity, const char* name) {
    return guarded(__func__,
                   [&] { world_of(world).names().set(to_entity(entity), text(name, "name")); });
}

VarveStatus varve_name_remove(VarveWorld* world, VarveEntity entity) {
    return guarded(__func__, [&] { world_of(world).names().remove(to_entity(entity)); });
}

VarveStatus varve_name_get(const VarveWorld* world, VarveEntity entity, char* name, size_t capacity,
                           size_t* length) {
    return guarded(__func__, [&] {
        give(length);
        const std::span<char> room = array(name, capacity, "name");
        const std::string_view whole = world_of(world).names().get(to_entity(entity));
        if (!room.empty()) {
            room[whole.copy(room.data(), room.size() - 1)] = '\0';
        }
        give(length, whole.size());
    });
}

VarveStatus varve_name_find(const VarveWorld* world, const char* path, VarveEntity* entity) {
    return guarded(__func__, [&] {
        VarveEntity& answer = result(entity, "entity");
        answer = world_of(world).names().find(text(path, "path")).bits();
    });
}

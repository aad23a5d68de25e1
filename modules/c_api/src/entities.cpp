// The verbs for one entity, and for batches.
#include "handles.hpp"

using namespace varve::c_api;

VarveStatus varve_spawn(VarveWorld* world, const VarveValue* values, size_t value_count,
                        VarveEntity* entity) {
    return guarded(__func__, [&] {
        give(entity);
        give(entity, world_of(world).spawn(to_values(values, value_count).items()).bits());
    });
}

VarveStatus varve_destroy(VarveWorld* world, VarveEntity entity) {
    return guarded(__func__, [&] { world_of(world).destroy(to_entity(entity)); });
}

VarveStatus varve_remove(VarveWorld* world, VarveEntity entity, VarveComponent component) {
    return guarded(__func__, [&] { world_of(world).remove(to_entity(entity), to_id(component)); });
}

VarveStatus varve_alive(const VarveWorld* world, VarveEntity entity, bool* alive) {
    return guarded(__func__, [&] {
        bool& answer = result(alive, "alive");
        answer = world_of(world).alive(to_entity(entity));
    });
}

VarveStatus varve_has(const VarveWorld* world, VarveEntity entity, VarveComponent component,
                      bool* has) {
    return guarded(__func__, [&] {
        bool& answer = result(has, "has");
        answer = world_of(world).has(to_entity(entity), to_id(component));
    });
}

VarveStatus varve_enabled(const VarveWorld* world, VarveEntity entity, VarveComponent component,
                          bool* enabled) {
    return guarded(__func__, [&] {
        bool& answer = result(enabled, "enabled");
        answer = world_of(world).enabled(to_entity(entity), to_id(component));
    });
}

VarveStatus varve_get(const VarveWorld* world, VarveEntity entity, VarveComponent component,
                      const void** value) {
    return guarded(__func__, [&] {
        const void*& answer = result(value, "value");
        answer = world_of(world).get(to_entity(entity), to_id(component));
    });
}

VarveStatus varve_get_mut(VarveWorld* world, VarveEntity entity, VarveComponent component,
                          void** value) {
    return guarded(__func__, [&] {
        void*& answer = result(value, "value");
        answer = world_of(world).get_mut(to_entity(entity), to_id(component));
    });
}

VarveStatus varve_set(VarveWorld* world, VarveEntity entity, VarveComponent component,
                      const void* value) {
    return guarded(__func__,
                   [&] { world_of(world).set(to_entity(entity), to_id(component), value); });
}

VarveStatus varve_add(VarveWorld* world, VarveEntity entity, VarveComponent component) {
    return guarded(__func__, [&] { world_of(world).add(to_entity(entity), to_id(component)); });
}

VarveStatus varve_disable(VarveWorld* world, VarveEntity entity, VarveComponent component) {
    return guarded(__func__, [&] { world_of(world).disable(to_entity(entity), to_id(component)); });
}

VarveStatus varve_enable(VarveWorld* world, VarveEntity entity, VarveComponent component) {
    return guarded(__func__, [&] { world_of(world).enable(to_entity(entity), to_id(component)); });
}

VarveStatus varve_components(const VarveWorld* world, VarveEntity entity, VarveValue* values,
                             size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        size_t& total = result(count, "count");
        const std::span<VarveValue> room = array(values, capacity, "values");
        for (const varve::ComponentValue value : world_of(world).components(to_entity(entity))) {
            if (total < room.size()) {
                room[total] = {from_id(value.id), value.value};
            }
            ++total;
        }
    });
}

VarveStatus varve_spawn_batch(VarveWorld* world, VarveEntity* ids, size_t count,
                              const VarveValue* values, size_t value_count) {
    return guarded(__func__, [&] {
        world_of(world).spawn_batch(to_entities(ids, count),
                                    to_values(values, value_count).items());
    });
}

VarveStatus varve_spawn_columns(VarveWorld* world, VarveEntity* ids, size_t count,
                                const VarveValue* columns, size_t column_count) {
    return guarded(__func__, [&] {
        const Converted<varve::ComponentColumn> converted(
            array(columns, column_count, "columns"), [count](const VarveValue& column) {
                return varve::ComponentColumn{to_id(column.component), column.data, count};
            });
        world_of(world).spawn_columns(to_entities(ids, count), converted.items());
    });
}

VarveStatus varve_set_batch(VarveWorld* world, const VarveEntity* ids, size_t count,
                            VarveComponent component, const void* values) {
    return guarded(__func__, [&] {
        const varve::ComponentColumn column{to_id(component), values, count};
        world_of(world).set_batch(to_entities(ids, count), column);
    });
}

VarveStatus varve_remove_batch(VarveWorld* world, const VarveEntity* ids, size_t count,
                               VarveComponent component) {
    return guarded(
        __func__, [&] { world_of(world).remove_batch(to_entities(ids, count), to_id(component)); });
}

VarveStatus varve_destroy_batch(VarveWorld* world, const VarveEntity* ids, size_t count) {
    return guarded(__func__, [&] { world_of(world).destroy_batch(to_entities(ids, count)); });
}

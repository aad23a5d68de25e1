#include "handles.hpp"

using namespace varve::c_api;

namespace {

varve::Commands& buffer_of(VarveCommands* commands) {
    if (commands == nullptr) {
        fail_argument("commands", "is NULL. A system gets a buffer if its description sets "
                                  "`commands`.");
    }
    return commands->lent != nullptr ? *commands->lent : *commands->own;
}

varve::Commands& own_buffer_of(VarveCommands* commands) {
    if (!required(commands, "commands").own) {
        fail_argument("commands", "belongs to a system, and its schedule applies it.");
    }
    return *commands->own;
}

} // namespace

VarveStatus varve_commands_create(VarveWorld* world, VarveCommands** commands) {
    return guarded(__func__, [&] {
        VarveCommands*& made = result(commands, "commands");
        varve::Commands buffer(world_of(world));
        made = make_handle<VarveCommands>(world->memory, world, std::move(buffer));
    });
}

VarveStatus varve_commands_destroy(VarveCommands* commands) {
    return guarded(__func__, [&] { destroy_handle(commands, "commands"); });
}

VarveStatus varve_commands_apply(VarveCommands* commands, size_t* skipped) {
    return guarded(__func__, [&] {
        give(skipped);
        varve::Commands& buffer = own_buffer_of(commands);
        const InUse in_use(commands->owner, commands);
        give(skipped, buffer.apply().skipped);
    });
}

VarveStatus varve_commands_discard(VarveCommands* commands) {
    return guarded(__func__, [&] { own_buffer_of(commands).discard(); });
}

VarveStatus varve_defer_spawn(VarveCommands* commands, const VarveValue* values, size_t value_count,
                              VarveEntity* entity) {
    return guarded(__func__, [&] {
        give(entity);
        give(entity, buffer_of(commands).spawn(to_values(values, value_count).items()).bits());
    });
}

VarveStatus varve_defer_spawn_init(VarveCommands* commands, const VarveComponent* components,
                                   size_t component_count, VarveInitFn initialise, void* user,
                                   VarveEntity* entity) {
    return guarded(__func__, [&] {
        give(entity);
        required(initialise, "initialise");
        const Converted<varve::ComponentId> ids(array(components, component_count, "components"),
                                                to_id);
        const auto call = [initialise, user](varve::Entity made, std::span<void* const> values) {
            const CallbackCheck check("an initialiser");
            check(initialise(made.bits(), values.data(), user));
        };
        give(entity, buffer_of(commands).spawn(ids.items(), call).bits());
    });
}

VarveStatus varve_defer_destroy(VarveCommands* commands, VarveEntity entity) {
    return guarded(__func__, [&] { buffer_of(commands).destroy(to_entity(entity)); });
}

VarveStatus varve_defer_set(VarveCommands* commands, VarveEntity entity, VarveComponent component,
                            const void* value) {
    return guarded(__func__,
                   [&] { buffer_of(commands).set(to_entity(entity), to_id(component), value); });
}

VarveStatus varve_defer_add(VarveCommands* commands, VarveEntity entity, VarveComponent component) {
    return guarded(__func__, [&] { buffer_of(commands).add(to_entity(entity), to_id(component)); });
}

VarveStatus varve_defer_remove(VarveCommands* commands, VarveEntity entity,
                               VarveComponent component) {
    return guarded(__func__,
                   [&] { buffer_of(commands).remove(to_entity(entity), to_id(component)); });
}

VarveStatus varve_defer_disable(VarveCommands* commands, VarveEntity entity,
                                VarveComponent component) {
    return guarded(__func__,
                   [&] { buffer_of(commands).disable(to_entity(entity), to_id(component)); });
}

VarveStatus varve_defer_enable(VarveCommands* commands, VarveEntity entity,
                               VarveComponent component) {
    return guarded(__func__,
                   [&] { buffer_of(commands).enable(to_entity(entity), to_id(component)); });
}

VarveStatus varve_defer_attach(VarveCommands* commands, VarveEntity child, VarveEntity parent) {
    return guarded(__func__,
                   [&] { buffer_of(commands).attach(to_entity(child), to_entity(parent)); });
}

VarveStatus varve_defer_detach(VarveCommands* commands, VarveEntity child) {
    return guarded(__func__, [&] { buffer_of(commands).detach(to_entity(child)); });
}

VarveStatus varve_defer_name_set(VarveCommands* commands, VarveEntity entity, const char* name) {
    return guarded(__func__,
                   [&] { buffer_of(commands).set_name(to_entity(entity), text(name, "name")); });
}

VarveStatus varve_defer_name_remove(VarveCommands* commands, VarveEntity entity) {
    return guarded(__func__, [&] { buffer_of(commands).remove_name(to_entity(entity)); });
}

// Edits go through the world's ordinary verbs, so observers and change tracking see them.
#include "edits.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <vector>

#include <varve/scan.hpp>

#include "body.hpp"
#include "json.hpp"

namespace varve::detail::inspector {

namespace {

Entity live_entity(const Controls& controls, const Body& body, std::string_view name = "entity") {
    const Entity entity = body.entity(name);
    if (!controls.world.alive(entity)) {
        refuse_missing("entity " + to_string(entity) + " is not alive.");
    }
    return entity;
}

// Null if the member is null or absent.
Entity optional_entity(const Controls& controls, const Body& body, std::string_view name) {
    return body.has(name) && body.entity(name) ? live_entity(controls, body, name) : Entity{};
}

// Null if the edit is of a component, and not of a pair.
Entity target_of(const Controls& controls, const Body& body) {
    return body.has("target") ? live_entity(controls, body, "target") : Entity{};
}

ComponentId component_of(const Controls& controls, const Body& body) {
    const ComponentId id = controls.world.find_component(body.text("component"));
    if (!id) {
        refuse_missing("there is no component '" + std::string(body.text("component")) + "'.");
    }
    return id;
}

Schedule& schedule_of(const Controls& controls) {
    if (controls.schedule == nullptr) {
        throw Refusal(409, "no_schedule", "the program has given the inspector no schedule.");
    }
    return *controls.schedule;
}

System system_of(const Controls& controls, const Body& body) {
    if (!schedule_of(controls).contains(body.text("system"))) {
        refuse_missing("there is no system '" + std::string(body.text("system")) + "'.");
    }
    return controls.schedule->system(body.text("system"));
}

// A copy, so that a value which is wrong halfway changes nothing. `old` may be null.
ValueArray edited_copy(const Body& body, std::string_view name, ValueType held, const void* old) {
    const std::optional<Type> type = Type::from(held.schema());
    if (!type || held.size() == 0) {
        throw Refusal(409, "no_fields",
                      std::string(name) + " has no declared fields. See VARVE_REFLECT.");
    }
    ValueArray copy(*type);
    if (old != nullptr) {
        convert({*type, old}, copy[0]).value();
    }
    body.write_value(copy[0]);
    return copy;
}

void edit_set(Controls& controls, const Body& body, Json& /*answer*/) {
    World& world = controls.world;
    const Entity entity = live_entity(controls, body);
    const ComponentId id = component_of(controls, body);
    const Entity target = target_of(controls, body);
    const ValueArray copy = edited_copy(body, world.info(id).name, value_type(world, id),
                                        target ? world.relations().try_get(entity, id, target)
                                               : world.try_get(entity, id));
    if (target) {
        world.relations().set(entity, id, target, copy.data());
    } else if (world.owns(entity, id)) {
        world.assign(entity, id, copy.data());
    } else {
        world.set(entity, id, copy.data());
    }
}

void edit_set_resource(Controls& controls, const Body& body, Json& /*answer*/) {
    const std::string_view name = body.text("resource");
    const std::vector<StoredResource> resources = resources_of(controls.world);
    const auto found = std::ranges::find(resources, name, &StoredResource::name);
    if (found == resources.end()) {
        refuse_missing("there is no resource '" + std::string(name) + "'.");
    }
    set_resource(controls.world, found->type,
                 edited_copy(body, name, found->type, found->value).data());
}

void edit_add(Controls& controls, const Body& body, Json& /*answer*/) {
    const Entity entity = live_entity(controls, body);
    const ComponentId id = component_of(controls, body);
    if (const Entity target = target_of(controls, body)) {
        controls.world.relations().add(entity, id, target);
    } else {
        controls.world.add(entity, id);
    }
}

void edit_remove(Controls& controls, const Body& body, Json& /*answer*/) {
    const Entity entity = live_entity(controls, body);
    const ComponentId id = component_of(controls, body);
    if (const Entity target = target_of(controls, body)) {
        controls.world.relations().remove(entity, id, target);
    } else {
        controls.world.remove(entity, id);
    }
}

void edit_enable(Controls& controls, const Body& body, Json& /*answer*/) {
    controls.world.enable(live_entity(controls, body), component_of(controls, body));
}

void edit_disable(Controls& controls, const Body& body, Json& /*answer*/) {
    controls.world.disable(live_entity(controls, body), component_of(controls, body));
}

void edit_spawn(Controls& controls, const Body& body, Json& answer) {
    const Entity prefab = optional_entity(controls, body, "prefab");
    const Entity parent = optional_entity(controls, body, "parent");
    // In one buffer, so that a refused parent leaves no orphan, and observers see the link.
    Commands commands(controls.world);
    const Entity entity = prefab ? commands.instantiate(prefab) : commands.spawn();
    if (parent) {
        commands.attach(entity, parent);
    }
    commands.apply();
    answer.key("entity").id(entity);
}

void edit_attach(Controls& controls, const Body& body, Json& /*answer*/) {
    const Entity entity = live_entity(controls, body);
    if (body.entity("parent")) {
        controls.world.hierarchy().attach(entity, live_entity(controls, body, "parent"));
    } else {
        controls.world.hierarchy().detach(entity);
    }
}

void edit_destroy(Controls& controls, const Body& body, Json& /*answer*/) {
    controls.world.destroy(live_entity(controls, body));
}

void edit_rename(Controls& controls, const Body& body, Json& /*answer*/) {
    const Entity entity = live_entity(controls, body);
    if (body.text("name").empty()) {
        controls.world.names().remove(entity);
    } else {
        controls.world.names().set(entity, body.text("name"));
    }
}

void edit_rewind(Controls& controls, const Body& body, Json& /*answer*/) {
    const std::uint64_t tick = body.count("tick");
    if (!controls.history.contains(tick)) {
        throw Refusal(404, "missing_tick",
                      "the timeline does not hold tick " + std::to_string(tick) + '.');
    }
    controls.history.rewind(tick);
    controls.updates = tick;
    if (controls.stepping_from) {
        controls.stepping_from = controls.schedule->ticks();
    }
}

void edit_pause(Controls& controls, const Body& /*body*/, Json& /*answer*/) {
    schedule_of(controls).pause();
    controls.stepping_from.reset();
}

void edit_resume(Controls& controls, const Body& /*body*/, Json& /*answer*/) {
    schedule_of(controls).resume();
    controls.stepping_from.reset();
}

void edit_step(Controls& controls, const Body& /*body*/, Json& /*answer*/) {
    schedule_of(controls).resume();
    controls.further_steps = controls.stepping_from ? controls.further_steps + 1 : 0;
    controls.stepping_from = controls.schedule->ticks();
}

void edit_enable_system(Controls& controls, const Body& body, Json& /*answer*/) {
    system_of(controls, body).enable();
}

void edit_disable_system(Controls& controls, const Body& body, Json& /*answer*/) {
    system_of(controls, body).disable();
}

enum class Changes : std::uint8_t { world, schedule };

struct EditRoute {
    std::string_view path;
    void (*apply)(Controls&, const Body&, Json& answer);
    Changes changes;
    std::array<std::string_view, 5> members{};
};

constexpr EditRoute edit_routes[] = {
    {"/api/set", edit_set, Changes::world, {"entity", "component", "target", "path", "value"}},
    {"/api/set_resource", edit_set_resource, Changes::world, {"resource", "path", "value"}},
    {"/api/add", edit_add, Changes::world, {"entity", "component", "target"}},
    {"/api/remove", edit_remove, Changes::world, {"entity", "component", "target"}},
    {"/api/enable", edit_enable, Changes::world, {"entity", "component"}},
    {"/api/disable", edit_disable, Changes::world, {"entity", "component"}},
    {"/api/spawn", edit_spawn, Changes::world, {"prefab", "parent"}},
    {"/api/attach", edit_attach, Changes::world, {"entity", "parent"}},
    {"/api/destroy", edit_destroy, Changes::world, {"entity"}},
    {"/api/rename", edit_rename, Changes::world, {"entity", "name"}},
    {"/api/rewind", edit_rewind, Changes::world, {"tick"}},
    {"/api/pause", edit_pause, Changes::schedule},
    {"/api/resume", edit_resume, Changes::schedule},
    {"/api/step", edit_step, Changes::schedule},
    {"/api/enable_system", edit_enable_system, Changes::schedule, {"system"}},
    {"/api/disable_system", edit_disable_system, Changes::schedule, {"system"}},
};

} // namespace

bool is_edit(std::string_view path) {
    return std::ranges::find(edit_routes, path, &EditRoute::path) != std::end(edit_routes);
}

Edit parse_edit(const Request& request) {
    const EditRoute* const route = std::ranges::find(edit_routes, request.path, &EditRoute::path);
    return [route,
            body = std::make_shared<const Body>(request.body, route->members)](Controls& controls) {
        // An observer may throw after the change is made, so only a refusal counts as no change.
        const bool was_changed = controls.world_changed;
        controls.world_changed = was_changed || route->changes == Changes::world;
        Json answer;
        try {
            answer.object([&] { route->apply(controls, *body, answer); });
        } catch (const Refusal&) {
            controls.world_changed = was_changed;
            throw;
        }
        return answer.take();
    };
}

} // namespace varve::detail::inspector

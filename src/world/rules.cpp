#include "world/rules.hpp"

#include "base/fail.hpp"

namespace varve::detail {
namespace {

constexpr std::string_view way_out =
    ". Record the change in a varve::Commands and apply it after the loop.";

constexpr const char* walks_table = ": a query is iterating its table";

const char* what_is_walked(const Component& component) noexcept {
    return component.set != nullptr ? ": a query is iterating that sparse component" : walks_table;
}

} // namespace

void check_not_changing(const QueryHost& world, std::string_view verb) {
    world.ownership.check_write(verb);
    if (world.changing()) {
        check_unguarded(world, verb);
        fail(Errc::reentered, "cannot ", verb,
             " from a constructor, destructor, observer or callback that the world is running for "
             "another "
             "change. Record it in an observer's Commands& parameter, or in a separate "
             "varve::Commands that you apply afterwards.");
    }
}

void fail_not_alive(std::string_view verb, Entity entity) {
    fail(Errc::dead_entity, "cannot ", verb, " ", entity,
         ": it is not alive. Check with world.alive; an id from Commands::spawn is alive only "
         "after apply.");
}

void fail_not_addable(const TypeInfo& relation) {
    fail(Errc::invalid_component, "cannot add a pair of ", relation.name,
         relation.movable ? " directly. Use inherit, variant or instantiate."
                          : ": it cannot be moved. Keep the value behind a pointer.");
}

bool inherits_directly(const LinkedStore& world, Entity entity, Entity base) noexcept {
    const Links& links = world.links;
    return links.is_a() != nullptr &&
           links.is_a()->find(links.link_if_alive(entity), links.link_if_alive(base)) != 0;
}

void check_add(const QueryHost& world, Entity entity, Location home, const Component& component) {
    if (component.set != nullptr ? world.walkers.pin_absence(component, entity, home)
                                 : world.walkers.pin_row(entity, home)) {
        fail(Errc::iterating, "cannot add ", component.type.name, " to ", entity,
             what_is_walked(component), way_out);
    }
}

void check_remove(const QueryHost& world, Entity entity, Location at, const Component& component) {
    if (component.set != nullptr ? world.walkers.pin_value(component, at)
                                 : world.walkers.pin_row(entity, at)) {
        fail(Errc::iterating, "cannot remove ", component.type.name, " from ", entity,
             what_is_walked(component), way_out);
    }
}

// Only an immovable value gets a new address when it is replaced.
void check_replace(const QueryHost& world, Entity entity, Location at, const Component& component) {
    if (!component.type.movable && world.walkers.pin_value(component, at) &&
        (component.set != nullptr || world.walkers.pin_row(entity, world.entities.find(entity)))) {
        fail(Errc::iterating, "cannot replace the immovable ", component.type.name, " of ", entity,
             ": a query is iterating it", way_out);
    }
}

Component& register_to_add(QueryHost& world, const TypeInfo& type, std::span<const Entity> ids) {
    if (world.registry.find(type) != nullptr) {
        return world.registry.get(type);
    }
    check_not_changing(world, "add a component");
    for (std::size_t index = 0; index < ids.size(); ++index) {
        prefetch_ahead(world.entities, ids, index);
        const Entity entity = ids[index];
        const Location home = world.entities.find(entity);
        if (!home) {
            fail_dead("set", type.name, entity);
        }
        if (world.walkers.any() && world.walkers.pin_row(entity, home)) {
            fail(Errc::iterating, "cannot add ", type.name, " to ", entity, walks_table, way_out);
        }
    }
    return world.registry.get(type);
}

void check_destroy(const QueryHost& world, Entity entity, Location home, Entity cause) {
    const auto refuse = [&](std::string_view what, std::string_view name) {
        fail(Errc::iterating, "cannot destroy ", entity,
             cause && cause != entity ? text_of(" along with ", cause) : "",
             ": a query is iterating ", what, name, way_out);
    };
    if (world.walkers.pin_row(entity, home)) {
        refuse("it", "");
    }
    for (const Component* component : world.registry.sparse()) {
        const Location at = component->set->view.find(entity);
        if (at && world.walkers.pin_value(*component, at)) {
            refuse("its sparse component ", component->type.name);
        }
    }
}

void check_length(const Part& part, std::size_t count) {
    if (part.count != Part::any_count && part.count != count) {
        fail(Errc::invalid_batch, "the column of ", part.type->name, " has ", part.count,
             " values for ", count, " entities. Give every column the length of the id list.");
    }
}

void fail_repeated(const TypeInfo& type) {
    fail(Errc::invalid_batch, "cannot spawn with ", type.name,
         " twice. An entity has at most one of each component.");
}

} // namespace varve::detail

// World's verbs for components that are given by id.
#include <varve/limits.hpp>
#include <varve/world.hpp>

#include "base/fail.hpp"
#include "world/parts_by_id.hpp"
#include "world/state.hpp"

namespace varve {
namespace {

using detail::Lookup;
using detail::PartsById;
using detail::Put;
using detail::state_of;
using detail::TypeInfo;

const TypeInfo& type_of(const Lookup* world, ComponentId id) {
    return state_of(*world).registry.at(id).type;
}

// A C++ type is the same resource whether it is named by type or by id.
const TypeInfo& resource_type(const Lookup* world, ComponentId id) {
    return *state_of(*world).registry.at(id).origin;
}

template <class Value>
Value* required(Value* value, const Lookup* world, Entity entity, ComponentId id) {
    if (value == nullptr) {
        world->fail_missing("get", type_of(world, id), entity);
    }
    return value;
}

} // namespace

Entity World::spawn(std::span<const ComponentValue> values) {
    Entity entity;
    spawn_batch({&entity, 1}, values);
    return entity;
}

bool World::has(Entity entity, ComponentId id) const {
    const detail::Component& component = state_of(*state_).registry.at(id);
    return state_->holds(component, component.records->find(entity));
}

const void* World::try_get(Entity entity, ComponentId id) const {
    return state_->read(state_of(*state_).registry.at(id), entity);
}

const void* World::get(Entity entity, ComponentId id) const {
    return required(try_get(entity, id), state_, entity, id);
}

void* World::try_get_mut(Entity entity, ComponentId id) {
    return state_->write(state_of(*state_).registry.at(id), entity);
}

void* World::get_mut(Entity entity, ComponentId id) {
    return required(try_get_mut(entity, id), state_, entity, id);
}

void World::set(Entity entity, ComponentId id, const void* value) {
    const TypeInfo& type = type_of(state_, id);
    detail::put(*state_, entity, type, detail::copy_source(type, value), Put::set);
}

void World::assign(Entity entity, ComponentId id, const void* value) {
    const TypeInfo& type = type_of(state_, id);
    detail::put(*state_, entity, type, detail::copy_source(type, value), Put::assign);
}

void World::add(Entity entity, ComponentId id) {
    const TypeInfo& type = type_of(state_, id);
    detail::put(*state_, entity, type, detail::source_for(type, nullptr), Put::add);
}

bool World::remove(Entity entity, ComponentId id) {
    return detail::remove(*state_, entity, type_of(state_, id));
}

std::size_t World::clear(ComponentId id) {
    return detail::clear(*state_, type_of(state_, id));
}

void World::disable(Entity entity, ComponentId id) {
    detail::toggle<detail::Switch::off>(*state_, entity, type_of(state_, id));
}

void World::enable(Entity entity, ComponentId id) {
    detail::toggle<detail::Switch::on>(*state_, entity, type_of(state_, id));
}

bool World::enabled(Entity entity, ComponentId id) const {
    return detail::enabled(*state_, entity, type_of(state_, id));
}

void World::spawn_batch(std::span<Entity> ids, std::span<const ComponentValue> values) {
    detail::WorldState& world = state_of(*state_);
    detail::spawn_batch(world, ids, PartsById(world, world.allocator.scratch, values));
}

void World::spawn_columns(std::span<Entity> ids, std::span<const ComponentColumn> columns) {
    detail::WorldState& world = state_of(*state_);
    detail::spawn_batch(world, ids, PartsById(world, world.allocator.scratch, columns));
}

void World::set_batch(std::span<const Entity> ids, const ComponentColumn& column) {
    detail::set_batch(*state_, ids, PartsById::part_for(state_of(*state_), column));
}

std::size_t World::remove_batch(std::span<const Entity> ids, ComponentId id) {
    return detail::remove_batch(*state_, ids, type_of(state_, id));
}

DynamicQuery World::query(std::span<const Term> terms) {
    if (terms.size() > limits::query_terms) {
        detail::fail(Errc::limit_reached, "the query has ", terms.size(),
                     " terms, and the limit is ", limits::query_terms, ".");
    }
    detail::TermSpec specs[limits::query_terms];
    for (std::size_t index = 0; index < terms.size(); ++index) {
        const Term& term = terms[index];
        specs[index] = {&type_of(state_, term.component), term.use, term.clause};
        if (term.use > Use::added) {
            detail::fail(Errc::invalid_query, "the query's term for ", specs[index].type->name,
                         " has a use that is not one of the values of varve::Use.");
        }
    }
    return DynamicQuery(detail::QueryCore(*state_, {specs, terms.size()}));
}

DynamicQuery World::query(std::initializer_list<Term> terms) {
    return query(std::span(terms.begin(), terms.size()));
}

void World::set_resource(ComponentId id, const void* value) {
    const TypeInfo& type = resource_type(state_, id);
    detail::set_resource(*state_, type, detail::source_for(type, value));
}

const void* World::try_resource(ComponentId id) const {
    return detail::read_resource(*state_, resource_type(state_, id));
}

void* World::try_resource_mut(ComponentId id) {
    return detail::write_resource(*state_, resource_type(state_, id));
}

bool World::remove_resource(ComponentId id) {
    return detail::remove_resource(*state_, resource_type(state_, id));
}

} // namespace varve

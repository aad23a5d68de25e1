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
using detail::state_to_write;
using detail::TypeInfo;

class TermsById {
public:
    TermsById(const Lookup& world, std::span<const Term> terms) {
        if (terms.size() > limits::query_terms) {
            detail::fail(Errc::limit_reached, "the query has ", terms.size(),
                         " terms, and the limit is ", limits::query_terms, ".");
        }
        for (const Term& term : terms) {
            const TypeInfo& type = type_of(world, term.component);
            const bool on_pairs = term.use == Use::related || term.use == Use::unrelated;
            if (term.use > Use::added || (term.target && !on_pairs)) {
                detail::fail(Errc::invalid_query, "the query's term for ", type.name,
                             term.use > Use::added
                                 ? " has a use that is not one of the values of varve::Use."
                                 : " has a target, which only Use::related and unrelated take.");
            }
            specs_[size_++] = {&type, term.use, term.clause, static_cast<bool>(term.target),
                               term.target};
        }
    }

    operator std::span<const detail::TermSpec>() const noexcept { return {specs_, size_}; }

private:
    detail::TermSpec specs_[limits::query_terms];
    std::size_t size_ = 0;
};

VARVE_INLINE const detail::Component& component_of(const Lookup& world, ComponentId id) {
    return detail::state_to_read(world, "use a component id").registry.at(id);
}

template <class Value>
Value* required(Value* value, const Lookup* world, Entity entity, ComponentId id) {
    if (value == nullptr) {
        world->fail_missing("get", type_of(*world, id), entity);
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
    return static_cast<bool>(state_of(*state_).owner_for(component_of(*state_, id), entity));
}

bool World::owns(Entity entity, ComponentId id) const {
    const detail::Component& component = component_of(*state_, id);
    return state_->holds(component, component.records->find(entity));
}

const void* World::try_get(Entity entity, ComponentId id) const {
    const detail::Component& component = component_of(*state_, id);
    check_access(state_of(*state_), component.type, detail::Realm::components, false);
    return state_->see(component, entity);
}

const void* World::get(Entity entity, ComponentId id) const {
    return required(try_get(entity, id), state_, entity, id);
}

void* World::try_get_mut(Entity entity, ComponentId id) {
    const detail::Component& component = component_of(*state_, id);
    check_write(state_of(*state_), component.type, entity);
    return state_->write(component, entity);
}

void* World::get_mut(Entity entity, ComponentId id) {
    return required(try_get_mut(entity, id), state_, entity, id);
}

void World::set(Entity entity, ComponentId id, const void* value) {
    const TypeInfo& type = type_of(*state_, id);
    detail::put(*state_, entity, type, detail::copy_source(type, value), Put::set);
}

void World::assign(Entity entity, ComponentId id, const void* value) {
    const TypeInfo& type = type_of(*state_, id);
    detail::put(*state_, entity, type, detail::copy_source(type, value), Put::assign);
}

void World::add(Entity entity, ComponentId id) {
    const TypeInfo& type = type_of(*state_, id);
    detail::put(*state_, entity, type, detail::source_for(type, nullptr), Put::add);
}

bool World::remove(Entity entity, ComponentId id) {
    return detail::remove(*state_, entity, type_of(*state_, id));
}

std::size_t World::clear(ComponentId id) {
    return detail::clear(*state_, type_of(*state_, id));
}

void World::disable(Entity entity, ComponentId id) {
    detail::toggle<detail::Switch::off>(*state_, entity, type_of(*state_, id));
}

void World::enable(Entity entity, ComponentId id) {
    detail::toggle<detail::Switch::on>(*state_, entity, type_of(*state_, id));
}

bool World::enabled(Entity entity, ComponentId id) const {
    return detail::enabled(*state_, entity, type_of(*state_, id));
}

void World::spawn_batch(std::span<Entity> ids, std::span<const ComponentValue> values) {
    detail::WorldState& world = state_to_write(*state_, "spawn");
    detail::spawn_batch(world, ids, PartsById(world, world.allocator.scratch, values));
}

void World::spawn_columns(std::span<Entity> ids, std::span<const ComponentColumn> columns) {
    detail::WorldState& world = state_to_write(*state_, "spawn");
    detail::spawn_batch(world, ids, PartsById(world, world.allocator.scratch, columns));
}

void World::set_batch(std::span<const Entity> ids, const ComponentColumn& column) {
    detail::WorldState& world = state_to_write(*state_, "set a batch");
    detail::set_batch(world, ids, PartsById::part_for(world, column));
}

std::size_t World::remove_batch(std::span<const Entity> ids, ComponentId id) {
    return detail::remove_batch(*state_, ids, type_of(*state_, id));
}

DynamicQuery World::query(std::span<const Term> terms) {
    return DynamicQuery(detail::QueryCore(*state_, TermsById(*state_, terms)));
}

Observer World::observe(detail::Trigger trigger, std::span<const Term> terms,
                        const detail::Hook& hook) {
    return detail::observe(*state_, trigger, TermsById(*state_, terms), hook);
}

void World::emit(Entity entity, ComponentId id, const void* event) {
    const TypeInfo& type = origin_of(*state_, id);
    if (event == nullptr && type.size != 0) {
        detail::fail(Errc::invalid_component, "cannot emit ", type.name, " at ", entity,
                     ": the pointer to its value is null.");
    }
    detail::emit(*state_, entity, type, event);
}

DynamicQuery World::query(std::initializer_list<Term> terms) {
    return query(std::span(terms.begin(), terms.size()));
}

void World::set_resource(ComponentId id, const void* value) {
    const TypeInfo& type = origin_of(*state_, id);
    detail::set_resource(*state_, type, detail::source_for(type, value));
}

const void* World::try_resource(ComponentId id) const {
    return detail::read_resource(*state_, origin_of(*state_, id));
}

void* World::try_resource_mut(ComponentId id) {
    return detail::write_resource(*state_, origin_of(*state_, id));
}

bool World::remove_resource(ComponentId id) {
    return detail::remove_resource(*state_, origin_of(*state_, id));
}

} // namespace varve

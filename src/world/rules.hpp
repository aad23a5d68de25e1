// The checks that a structural change makes while something else is going on in the world.
#pragma once

#include <span>
#include <string_view>

#include <varve/detail/source.hpp>

#include "query/host.hpp"
#include "storage/permit.hpp"

namespace varve::detail {

// Throws if the world's claim forbids a write, or another change is in progress further up the
// stack.
void check_not_changing(const QueryHost& world, std::string_view verb);

// `verb` reads well before the entity, as "attach a child to" does.
[[noreturn]] VARVE_COLD void fail_not_alive(std::string_view verb, Entity entity);

VARVE_INLINE void check_alive(const Store& world, std::string_view verb, Entity entity) {
    if (!world.entities.find(entity)) [[unlikely]] {
        fail_not_alive(verb, entity);
    }
}

// Throws unless a program may add pairs of this type.
[[noreturn]] VARVE_COLD void fail_not_addable(const TypeInfo& relation);

VARVE_INLINE void check_addable(const TypeInfo& relation) {
    if (!relation.movable || is_inheritance(relation)) [[unlikely]] {
        fail_not_addable(relation);
    }
}

// Whether `base` is already one of the entity's own.
bool inherits_directly(const LinkedStore& world, Entity entity, Entity base) noexcept;

// Each throws if the change would disturb an iteration. `home` is the entity's table row, and `at`
// the row of its value.
void check_add(const QueryHost& world, Entity entity, Location home, const Component& component);
void check_remove(const QueryHost& world, Entity entity, Location at, const Component& component);
void check_replace(const QueryHost& world, Entity entity, Location at, const Component& component);
void check_destroy(const QueryHost& world, Entity entity, Location home, Entity cause = {});

// The component that these entities are to be given. A call that is bound to be refused does not
// register its type, so the type's options can still be chosen afterwards.
Component& register_to_add(QueryHost& world, const TypeInfo& type, std::span<const Entity> ids);

VARVE_INLINE Component& component_to_add(QueryHost& world, const TypeInfo& type,
                                         std::span<const Entity> ids) {
    const TypeSlot& slot = world.slot_for(type);
    return slot.type == &type ? world.registry.get(type) : register_to_add(world, type, ids);
}

// Throws unless the part is one shared value, or a column with a value for each of `count` ids.
void check_length(const Part& part, std::size_t count);

[[noreturn]] void fail_repeated(const TypeInfo& type);

} // namespace varve::detail

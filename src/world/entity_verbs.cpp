// The verbs that change one entity.
#include "base/scope.hpp"
#include "type/staging.hpp"
#include "world/edits.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

// A change to a component that nobody observes has no reaction.
VARVE_INLINE void announce(Reaction* reaction) noexcept {
    if (reaction != nullptr) {
        reaction->announce();
    }
}

// The new value is made before the old one goes, since it may throw or be made from the old one.
VARVE_NOINLINE void rebuild_value(WorldState& world, Component& component, std::byte* cell,
                                  const Source& source) {
    const Scoped moving(world.phase, Phase::moving);
    if (component.type.movable) {
        Staging staging(world.allocator.scratch, component.type, 1);
        {
            const Scoped building(world.phase, Phase::building);
            staging.fill(source);
        }
        component.replace_value(cell, staging.take());
    } else {
        void* box = nullptr;
        {
            const Scoped building(world.phase, Phase::building);
            component.construct_box(reinterpret_cast<std::byte*>(&box), source, 0);
        }
        component.replace_value(cell, box);
    }
}

VARVE_INLINE void overwrite(WorldState& world, Entity entity, Component& component, Location at,
                            const Source& source, Put mode, Reaction* reaction) {
    const Cell cell = world.cell(component, at);
    const bool enables = mode != Put::assign && is_disabled(component, *cell.segment, at.row());
    if (enables) {
        world.walkers.before_toggle(component, at);
    }
    if (mode != Put::add) {
        if (copies_bytes(component.type, source)) [[likely]] {
            copy_bytes(value_in(component, cell.address), source.data, component.type.size);
        } else if (!component.is_tag()) {
            check_replace(world, entity, at, component);
            rebuild_value(world, component, cell.address, source);
        }
        mark_written(component, *cell.segment, at.row());
    }
    if (enables) {
        announce(reaction);
        set_disabled(component, *cell.segment, at.row(), false);
    }
}

// Builds the value in the table's next row, and returns that row, which does not count yet.
VARVE_INLINE Row construct_in(WorldState& world, Table& table, std::uint32_t column,
                              const Source& source, Reaction* reaction) {
    Component& component = *table.columns[column].component;
    world.walkers.before_append(table);
    table.reserve(1);
    const Scoped building(world.phase, Phase::building);
    const Row row = table.next_row();
    Segment& segment = row.page->segment(column);
    component.construct_cell(table.columns[column].cell(segment, row.index), source);
    announce(reaction);
    if (component.marked) [[unlikely]] {
        mark_added(component, segment, row.index, 1);
    }
    return row;
}

VARVE_INLINE void insert(WorldState& world, Entity entity, Location home, Component& component,
                         const Source& source, Reaction* reaction) {
    if (world.busy()) [[unlikely]] {
        check_not_changing(world, "add a component");
        check_add(world, entity, home, component);
    }
    const Scoped moving(world.phase, Phase::moving);
    if (SparseSet* const set = component.set) {
        set->records.cover(entity.index());
        append_to_set(*set, construct_in(world, set->table, 0, source, reaction), entity);
    } else {
        const Row from = world.row_at(home);
        const Edge edge = world.tables.gain(*from.page->table, component);
        follow_edge(edge, entity, from,
                    construct_in(world, *edge.target, edge.column, source, reaction));
    }
    world.settle();
}

// The next row of a table, if that takes no allocation and no change to the order of tables.
VARVE_INLINE bool find_free_row(const Table& table, Row& row) noexcept {
    row = {table.tail(), 0};
    if (table.size() == 0) [[unlikely]] {
        return false;
    }
    row.index = row.page->size;
    return row.index < row.page->capacity;
}

VARVE_NOINLINE void* try_gain(WorldState& world, const Component& component, Entity entity,
                              Location home) noexcept {
    const Row from = world.row_at(home);
    const Edge& edge = component.last_gain;
    Row to;
    // A table that is not plain may run constructors as it moves rows.
    if (edge.source != from.page->table || !edge.target->plain || world.busy() ||
        world.untidy != nullptr || !find_free_row(*edge.target, to)) [[unlikely]] {
        return nullptr;
    }
    std::byte* const cell =
        to.page->segment(edge.column).data + std::size_t{to.index} * component.cell_size;
    follow_edge(edge, entity, from, to);
    return cell;
}

VARVE_NOINLINE void* try_append(WorldState& world, SparseSet& set, Entity entity) noexcept {
    Row row;
    if (world.busy() || !set.records.has_page(entity.index() / page_rows) ||
        !find_free_row(set.table, row)) [[unlikely]] {
        return nullptr;
    }
    append_to_set(set, row, entity);
    return row.page->segment(0).data + std::size_t{row.index} * set.owner->cell_size;
}

// Runs `change(Reaction*)`, which takes an observed component to `after`.
template <class Change>
VARVE_INLINE void with_observers(WorldState& world, Entity entity, const Delta& delta,
                                 Change change) {
    Reaction reaction(world);
    world.agenda.expect(entity, {&delta, 1}, Life::goes_on);
    change(&reaction);
    reaction.finish();
}

// Which entities match must not change under notices that are already due.
void check_toggle(const WorldState& world, const Component& component) {
    if (is_matched(component)) {
        check_not_changing(world, "toggle a component that on_enter or on_exit watches");
    }
}

VARVE_NOINLINE void put_observed(WorldState& world, Entity entity, Location home,
                                 Component& component, const Source& source, Put mode) {
    const Presence before = presence_of(world, component, entity);
    const Presence after = mode == Put::assign ? before : Presence::enabled;
    if (before == Presence::disabled && after != before) {
        check_toggle(world, component);
    }
    check_depth(world, component.type, entity);
    with_observers(
        world, entity, {&component, before, after, mode != Put::add}, [&](Reaction* reaction) {
            if (before == Presence::absent) {
                insert(world, entity, home, component, source, reaction);
            } else {
                overwrite(world, entity, component, Store::location_for(component, entity, home),
                          source, mode, reaction);
            }
        });
}

// Beside other systems, a declared write may overwrite bytes and do nothing else.
VARVE_NOINLINE void put_guarded(WorldState& world, Entity entity, const TypeInfo& type,
                                const Source& source, Put mode) {
    const Component* const component = world.registry.find(type);
    if (mode == Put::add || component == nullptr || component->observed ||
        !copies_bytes(type, source) ||
        (mode == Put::set && presence_of(world, *component, entity) != Presence::enabled)) {
        fail_guarded(world,
                     mode == Put::assign ? "assign"
                     : mode == Put::add  ? "add"
                                         : "set",
                     type.name);
    }
    copy_bytes(world.write(type, entity, "assign"), source.data, type.size);
}

VARVE_INLINE void take_off(WorldState& world, Entity entity, Component& component, Location at,
                           Reaction* reaction) {
    if (world.busy()) [[unlikely]] {
        check_not_changing(world, "remove a component");
        check_remove(world, entity, at, component);
    }
    const Scoped moving(world.phase, Phase::moving);
    if (component.set != nullptr) {
        announce(reaction);
        erase_from_set(world, *component.set, entity, at);
    } else {
        const Row from = world.row_at(at);
        const Edge edge = world.tables.loss(*from.page->table, component);
        world.walkers.before_append(*edge.target);
        edge.target->reserve(1);
        announce(reaction);
        follow_edge(edge, entity, from, edge.target->next_row());
    }
    world.settle();
}

VARVE_NOINLINE bool remove_observed(WorldState& world, Entity entity, Component& component,
                                    Location at) {
    check_not_changing(world, "remove a component");
    with_observers(world, entity, {&component, presence_of(world, component, entity)},
                   [&](Reaction* reaction) { take_off(world, entity, component, at, reaction); });
    return true;
}

VARVE_NOINLINE bool remove_with_checks(WorldState& world, Entity entity, Component& component,
                                       Location at) {
    if (component.observed) [[unlikely]] {
        return remove_observed(world, entity, component, at);
    }
    take_off(world, entity, component, at, nullptr);
    world.finish_unobserved();
    return true;
}

VARVE_NOINLINE void toggle_with_checks(WorldState& world, Entity entity, const TypeInfo& type,
                                       Switch state) {
    const bool off = state == Switch::off;
    check_unguarded(world, off ? "disable" : "enable", type.name);
    const ComponentAccess& access = world.access(type);
    const Location at = access.records->find(entity);
    const Cell cell = world.cell(access, at);
    if (cell.address == nullptr) [[unlikely]] {
        world.fail_missing(off ? "disable" : "enable", type, entity);
    }
    auto& component = static_cast<Component&>(const_cast<ComponentAccess&>(access));
    const auto change = [&](Reaction* reaction) {
        if (off) {
            world.allow_disabling(component);
        }
        world.walkers.before_toggle(component, at);
        announce(reaction);
        set_disabled(component, *cell.segment, at.row(), off);
    };
    if (!is_matched(component) || is_disabled(component, *cell.segment, at.row()) == off) {
        change(nullptr);
        return;
    }
    check_toggle(world, component);
    with_observers(world, entity,
                   {&component, off ? Presence::enabled : Presence::disabled,
                    off ? Presence::disabled : Presence::enabled},
                   change);
}

} // namespace

void* try_set(Lookup& lookup, const ComponentAccess& access, Entity entity) noexcept {
    WorldState& world = state_of(lookup);
    const Location home = world.entities.find(entity);
    if (!access.plain || !home) [[unlikely]] {
        return nullptr;
    }
    const auto& component = static_cast<const Component&>(access);
    const Location at = Store::location_for(component, entity, home);
    if (!at) {
        return try_append(world, *component.set, entity);
    }
    const DirectoryEntry& entry = Lookup::entry_for(component, at);
    if (entry.page != at.page()) {
        return component.set == nullptr ? try_gain(world, component, entity, home) : nullptr;
    }
    const Cell cell = Lookup::cell_in(entry, at);
    VARVE_PREFETCH(cell.address);
    mark_block(cell.segment->dirty, at.row());
    return cell.address;
}

void put(Lookup& lookup, Entity entity, const TypeInfo& type, const Source& source, Put mode) {
    WorldState& world = state_to_write(lookup, "write", type.name);
    if (world.guarded) [[unlikely]] {
        put_guarded(world, entity, type, source, mode);
        return;
    }
    const Location home = world.entities.find(entity);
    if (!home || (mode == Put::assign && !world.owns(type, entity))) [[unlikely]] {
        world.fail_missing(mode == Put::set   ? "set"
                           : mode == Put::add ? "add"
                                              : "assign",
                           type, entity);
    }
    Component& component = component_to_add(world, type, {&entity, 1});
    const Location at = Store::location_for(component, entity, home);
    const bool present = at && (component.set != nullptr || world.holds(component, at));
    Source value = source;
    if (!present && mode == Put::add && component.on_instantiate == OnInstantiate::share)
        [[unlikely]] {
        const void* const shared = world.see(component, entity);
        value = shared != nullptr ? source_for(component.type, shared) : source;
    }
    if (!present && component.is_prefab_tag && world.links.in_use() && !world.dispatch.muted)
        [[unlikely]] {
        tag_prefabs(world, {&entity, 1}, mode == Put::add ? Op::add : Op::set);
    } else if (component.observed) [[unlikely]] {
        put_observed(world, entity, home, component, value, mode);
    } else if (present) {
        overwrite(world, entity, component, at, value, mode, nullptr);
    } else {
        insert(world, entity, home, component, value, nullptr);
    }
    world.finish_unobserved();
}

bool remove(Lookup& lookup, Entity entity, const TypeInfo& type) {
    WorldState& world = state_of(lookup);
    const TypeSlot& slot = world.slot_for(type);
    if (slot.type != &type) [[unlikely]] {
        check_unguarded(world, "remove", type.name);
    }
    const ComponentAccess& access = world.access(type);
    const Location at = world.locate(access, entity);
    if (!at || &access == &no_component) {
        return false;
    }
    auto& component = static_cast<Component&>(const_cast<ComponentAccess&>(access));
    if (component.set == nullptr) {
        return world.holds(component, at) && remove_with_checks(world, entity, component, at);
    }
    if (!component.plain || world.busy()) [[unlikely]] {
        return remove_with_checks(world, entity, component, at);
    }
    component.set->records.edit(entity.index()).location = {};
    erase_plain_value(*component.set, world.row_at(at));
    world.settle();
    return true;
}

// It saves no registers on its usual path. Restoring one would wait for the store below, and so
// hold up the caller's next lookup for the length of a cache miss.
template <Switch State>
void toggle(Lookup& lookup, Entity entity, const TypeInfo& type) {
    WorldState& world = state_of(lookup);
    const TypeSlot& slot = world.slot_for(type);
    if (slot.type == &type && !world.walkers.any()) [[likely]] {
        const auto& component = static_cast<const Component&>(*slot.component);
        if (const Location at = world.locate(component, entity);
            at && component.toggled && !component.observed) [[likely]] {
            if (const DirectoryEntry& entry = Lookup::entry_for(component, at);
                entry.page == at.page()) [[likely]] {
                set_disabled(component, *entry.segment, at.row(), State == Switch::off);
                return;
            }
        }
    }
    toggle_with_checks(world, entity, type, State);
}

template void toggle<Switch::off>(Lookup&, Entity, const TypeInfo&);
template void toggle<Switch::on>(Lookup&, Entity, const TypeInfo&);

bool enabled(const Lookup& lookup, Entity entity, const TypeInfo& type) {
    const ComponentAccess& access = lookup.access(type);
    if (access.has_bit != access.id) [[unlikely]] {
        entity = state_of(lookup).owner_for(static_cast<const Component&>(access), entity);
    }
    const Location at = access.records->find(entity);
    const Cell cell = lookup.cell(access, at);
    return cell.address != nullptr &&
           !is_disabled(static_cast<const Component&>(access), *cell.segment, at.row());
}

} // namespace varve::detail

// Taking a component from many entities, and destroying many.
#include "base/scope.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

std::span<const Entity> entities_of(Row first, std::uint32_t count) noexcept {
    return {first.page->entities + first.index, count};
}

// Selects the rows that `records` has for these ids, among those that `accept` takes.
// Ids in row order, as a batch spawn or a query gives them, are selected a run at a time.
template <class Accept>
void select(WorldState& world, const RecordView& records, std::span<const Entity> ids,
            Accept accept) {

    Location previous;
    for (std::size_t index = 0; index < ids.size();) {
        prefetch_ahead(records, ids, index);
        const Location at = records.find(ids[index]);
        std::uint32_t count = 1;
        if (at && accept(at)) {
            if (at.bits == previous.bits + 1) {
                const Row row = world.row_at(at);
                const std::span<const Entity> rest = entities_of(row, row.page->size - row.index);
                count = narrow(static_cast<std::size_t>(
                    std::ranges::mismatch(rest, ids.subspan(index)).in1 - rest.begin()));
                world.selection.add(at, count);
            } else {
                world.selection.add(at);
            }
        }
        previous = at;
        index += count;
    }
}

template <class Visit>
void for_each_entity(const Selection& selection, const Selection::Group& group, Visit visit) {
    selection.for_each_selected(group, [&](Row row, std::uint32_t count) {
        for (; count != 0; --count, ++row.index) {
            visit(row.page->entities[row.index], row.location());
        }
    });
}

void erase_from_set(Selection& selection, const Selection::Group& group) noexcept {
    Records& records = group.table->records;
    for_each_entity(selection, group, [&records](Entity entity, Location) {
        records.edit(entity.index()).location = {};
    });
    selection.erase(group);
}

std::size_t remove_selected(WorldState& world, Component& component) {
    const Scoped moving(world.phase, Phase::moving);
    const std::span<Selection::Group> groups = world.selection.finish();
    std::size_t removed = 0;
    for (Selection::Group& group : groups) {
        if (world.walkers.any()) {
            for_each_entity(world.selection, group, [&](Entity entity, Location at) {
                check_remove(world, entity, at, component);
            });
        }
        if (component.set == nullptr) {
            group.target = world.tables.loss(*group.table, component).target;
            world.walkers.before_append(*group.target);
            group.target->reserve(group.count);
        }
        removed += group.count;
    }
    for (const Selection::Group& group : groups) {
        if (component.set != nullptr) {
            erase_from_set(world.selection, group);
        } else {
            world.selection.transfer(group);
        }
    }
    if (removed != 0) {
        world.settle();
    }
    return removed;
}

// Selects the rows that the doomed entities have in a sparse component, from the shorter side.
void select_in_set(WorldState& world, const SparseSet& set, std::span<const Entity> ids) {
    if (ids.size() <= set.table.size()) {
        select(world, set.view, ids, [](Location) { return true; });
        return;
    }
    set.table.for_each_extent(0, set.table.size(), [&](Row row, std::uint32_t count) {
        for (; count != 0; --count, ++row.index) {
            if (world.selection.contains(world.entities.find(row.page->entities[row.index]))) {
                world.selection.add(row.location());
            }
        }
    });
}

} // namespace

std::size_t destroy_batch(Lookup& lookup, std::span<const Entity> ids) {
    WorldState& world = state_of(lookup);
    check_not_changing(world, "destroy entities");
    for (std::size_t index = 0; world.walkers.any() && index < ids.size(); ++index) {
        if (const Location home = world.entities.find(ids[index])) {
            check_destroy(world, ids[index], home);
        }
    }
    Selection& doomed = world.selection;
    doomed.begin();
    select(world, world.entities, ids, [](Location) { return true; });
    for (const Component* component : world.registry.sparse()) {
        select_in_set(world, *component->set, ids);
    }

    const Scoped moving(world.phase, Phase::moving);
    const std::size_t before = world.index.live();
    for (const Selection::Group& group : doomed.finish()) {
        if (group.table->sparse) {
            erase_from_set(doomed, group);
        } else {
            doomed.for_each_selected(group, [&world](Row row, std::uint32_t count) {
                world.index.release(entities_of(row, count));
            });
            doomed.erase(group);
        }
    }
    if (world.index.live() != before) {
        world.settle();
    }
    return before - world.index.live();
}

std::size_t remove_batch(Lookup& lookup, std::span<const Entity> ids, const TypeInfo& type) {
    WorldState& world = state_of(lookup);
    check_not_changing(world, "remove components");
    Component* const component = world.registry.find(type);
    if (component == nullptr) {
        return 0;
    }
    world.selection.begin();
    select(world, *component->records, ids,
           [&](Location at) { return world.holds(*component, at); });
    return remove_selected(world, *component);
}

std::size_t clear(Lookup& lookup, const TypeInfo& type) {
    WorldState& world = state_of(lookup);
    check_not_changing(world, "remove components");
    Component* const component = world.registry.find(type);
    if (component == nullptr) {
        return 0;
    }
    world.selection.begin();
    for (const Table* table : component->tables) {
        world.selection.add_all(*table);
    }
    return remove_selected(world, *component);
}

} // namespace varve::detail

// Taking a component from many entities.
#include "base/scope.hpp"
#include "world/batches.hpp"
#include "world/rules.hpp"

namespace varve::detail {
namespace {

std::size_t remove_selected(WorldState& world, Component& component, Reaction& reaction) {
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
    reaction.announce();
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

} // namespace

void expect_batch(WorldState& world, std::span<const Entity> ids, const Component& component,
                  Presence after) {
    world.selection.begin();
    for (const Entity entity : ids) {
        if (const Location home = world.entities.find(entity); home && world.selection.add(home)) {
            const Delta delta{&component, presence_of(world, component, entity), after, true};
            world.agenda.expect(entity, {&delta, 1}, Life::goes_on);
        }
    }
}

std::size_t remove_batch(WorldState& world, std::span<const Entity> ids, Component& component,
                         Reaction& reaction) {
    if (component.observed) {
        expect_batch(world, ids, component, Presence::absent);
    }
    world.selection.begin();
    select(world, *component.records, ids, [&](Location at) { return world.holds(component, at); });
    return remove_selected(world, component, reaction);
}

std::size_t remove_batch(Lookup& lookup, std::span<const Entity> ids, const TypeInfo& type) {
    WorldState& world = state_of(lookup);
    check_not_changing(world, "remove components");
    Component* const component = world.registry.find(type);
    if (component == nullptr) {
        return 0;
    }
    Reaction reaction(world);
    const std::size_t count = remove_batch(world, ids, *component, reaction);
    reaction.finish();
    return count;
}

std::size_t clear(Lookup& lookup, const TypeInfo& type) {
    WorldState& world = state_of(lookup);
    check_not_changing(world, "remove components");
    Component* const component = world.registry.find(type);
    if (component == nullptr) {
        return 0;
    }
    Reaction reaction(world);
    if (component->observed) {
        for (const Table* table : component->tables) {
            table->for_each_extent(0, table->size(), [&](Row first, std::uint32_t count) {
                expect_batch(world, entities_of(first, count), *component, Presence::absent);
            });
        }
    }
    world.selection.begin();
    for (const Table* table : component->tables) {
        world.selection.add_all(*table);
    }
    const std::size_t count = remove_selected(world, *component, reaction);
    reaction.finish();
    return count;
}

} // namespace varve::detail

// Destroying entities, with all that follows from their links.
#include <algorithm>

#include "base/scope.hpp"
#include "world/batches.hpp"
#include "world/edits.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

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

std::span<Selection::Group> select_doomed(WorldState& world, std::span<const Entity> ids) {
    world.selection.begin();
    select(world, world.entities, ids, [](Location) { return true; });
    for (const Component* component : world.registry.sparse()) {
        select_in_set(world, *component->set, ids);
    }
    return world.selection.finish();
}

void erase_selected(WorldState& world, std::span<const Selection::Group> groups) noexcept {
    Selection& doomed = world.selection;
    for (const Selection::Group& group : groups) {
        if (group.table->sparse) {
            erase_from_set(doomed, group);
        } else {
            doomed.for_each_selected(group, [&world](Row row, std::uint32_t count) {
                world.index.release(entities_of(row, count));
            });
            doomed.erase(group);
        }
    }
}

// Whether destroying the entity may take more than dropping its rows.
VARVE_INLINE bool has_consequences(const WorldState& world, std::span<const Entity> ids) noexcept {
    return world.observers.watch_losses() ||
           (world.links.in_use() && std::ranges::any_of(ids, [&world](Entity entity) {
                return world.links.involve(link_to(entity));
            }));
}

std::span<const Entity> follow_consequences(WorldState& world, std::span<const Entity> ids) {
    Cascade& cascade = world.cascade;
    cascade.begin();
    for (std::size_t index = 0; index < ids.size(); ++index) {
        prefetch_ahead(world.entities, ids, index);
        if (world.entities.find(ids[index])) {
            cascade.add(ids[index]);
        }
    }
    cascade.finish();
    if (world.dispatch.recording != nullptr) {
        world.agenda.expect_pairs(world.editor);
        expect_cascade(world);
        world.agenda.finish_pairs();
    }
    return cascade.doomed();
}

} // namespace

void expect_cascade(WorldState& world) {
    if (world.observers.watch_losses() || !world.editor.pair_edits().empty()) {
        world.cascade.for_each_inward(
            [&world](Entity entity) { world.agenda.expect_destruction(entity); });
    }
}

std::size_t destroy_batch(WorldState& world, std::span<const Entity> ids, Reaction& reaction) {
    const Scoped moving(world.phase, Phase::moving);
    const bool cascades = has_consequences(world, ids);
    ids = cascades ? follow_consequences(world, ids) : ids;
    for (std::size_t index = 0; world.walkers.any() && index < ids.size(); ++index) {
        if (const Location home = world.entities.find(ids[index])) {
            check_destroy(world, ids[index], home,
                          cascades ? world.cascade.root_of(index) : Entity{});
        }
    }
    const bool alone = cascades && ids.size() == 1;
    const auto groups = alone ? std::span<Selection::Group>() : select_doomed(world, ids);

    if (cascades) {
        reaction.announce();
        world.cascade.unlink();
    }
    const std::size_t before = world.index.live();
    if (alone) {
        erase_entity(world, ids[0], world.entities.find(ids[0]));
    }
    erase_selected(world, groups);
    if (world.index.live() != before) {
        world.settle();
    }
    return before - world.index.live();
}

std::size_t destroy_batch(Lookup& lookup, std::span<const Entity> ids) {
    WorldState& world = state_of(lookup);
    check_not_changing(world, "destroy entities");
    Reaction reaction(world);
    const std::size_t count = destroy_batch(world, ids, reaction);
    reaction.finish();
    return count;
}

} // namespace varve::detail

namespace varve {

bool World::destroy(Entity entity) {
    detail::WorldState& world = detail::state_to_write(*state_, "destroy an entity");
    const detail::Location home = world.entities.find(entity);
    if (!home) {
        return false;
    }
    detail::prefetch_row(world.row_at(home));
    if (world.busy()) [[unlikely]] {
        detail::check_not_changing(world, "destroy an entity");
        detail::check_destroy(world, entity, home);
    }
    if (detail::has_consequences(world, {&entity, 1})) [[unlikely]] {
        return destroy_batch({&entity, 1}) != 0;
    }
    {
        const detail::Scoped moving(world.phase, detail::Phase::moving);
        detail::erase_entity(world, entity, home);
        world.settle();
    }
    world.finish_unobserved();
    return true;
}

} // namespace varve

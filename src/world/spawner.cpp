#include "world/spawner.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/scope.hpp"
#include "world/rules.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

// Fills the cells of `count` rows with the source's values from `first` on, counting in `made`.
void construct_cells(const Column& column, std::byte* cell, std::uint32_t count,
                     const Source& source, std::size_t first, std::size_t& made) {
    Component& component = *column.component;
    const std::size_t size = component.cell_size;
    if (count > 1 && !component.boxed && column.stride == size &&
        copies_bytes(component.type, source)) {
        const std::byte* const values =
            static_cast<const std::byte*>(source.data) + first * source.step;
        std::size_t filled = source.step != 0 ? count : 1;
        std::memcpy(cell, values, filled * size);
        for (; filled < count; filled *= 2) {
            std::memcpy(cell + filled * size, cell, std::min(filled, count - filled) * size);
        }
        made += count;
        return;
    }
    for (std::uint32_t row = 0; row < count; ++row, ++made, cell += column.stride) {
        component.construct_cell(cell, source, first + row);
    }
}

void disable_new_rows(Marks& marks, std::uint32_t first, std::uint32_t count) noexcept {
    for_each_word(first, count,
                  [&marks](std::uint32_t block, Word rows) { marks.disabled()[block] |= rows; });
}

} // namespace

Spawner::Spawner(QueryHost& world) noexcept
    : upcoming(&world.allocator.scratch),
      world_(world),
      recipes_(world.allocator.scratch),
      recipe_memory_(world.allocator.scratch),
      placements_(&world.allocator.scratch),
      components_(&world.allocator.scratch),
      deltas_(&world.allocator.scratch),
      groups_(&world.allocator.scratch),
      group_placements_(&world.allocator.scratch),
      group_ids_(&world.allocator.scratch) {}

VARVE_INLINE Entity Spawner::try_claim(const void* shape, void** cells) noexcept {
    const Recipe* const recipe =
        state_of(world_).restricted() ? nullptr : recipes_.find(key_of(shape));
    if (recipe == nullptr || !recipe->quick || !world_.index.can_take_one()) [[unlikely]] {
        return {};
    }
    Table& table = *recipe->table;
    if (table.size() == table.capacity()) [[unlikely]] {
        return {};
    }
    const Row row = table.next_row();
    for (const Placement& place : recipe->placements) {
        *cells++ = row.page->segment(place.column).data + std::size_t{row.index} * place.stride;
    }
    const Entity entity = world_.index.take(row.location());
    row.page->entities[row.index] = entity;
    table.append(row);
    if (table.marked) [[unlikely]] {
        for (const Placement& place : recipe->placements) {
            mark_added(*place.component, row.page->segment(place.column), row.index, 1);
        }
    }
    return entity;
}

Entity Spawner::spawn_one(std::span<const Part> parts, const void* shape) {
    check_not_changing(world_, "spawn");
    Entity entity;
    run(recipe_for(parts, shape), {&entity, 1}, parts);
    return entity;
}

void Spawner::spawn(std::span<Entity> ids, std::span<const Part> parts) {
    check_not_changing(world_, "spawn");
    for (const Part& part : parts) {
        check_length(part, ids.size());
    }
    run(work_out(parts), ids, parts);
}

void Spawner::revive(std::span<const Entity> held, std::span<const Part> parts) {
    const Recipe recipe = work_out(parts);
    const Scoped moving(world_.phase, Phase::moving);
    reserve(recipe, held.size(), parts);
    for (const Placement& place : recipe.placements) {
        for (std::size_t index = 0; place.table->sparse && index < held.size(); ++index) {
            place.table->records.cover(held[index].index());
        }
    }
    construct(recipe, held.size(), parts);
    const Entity* next = held.data();
    Table& table = *recipe.table;
    table.for_each_extent(table.size(), held.size(), [&](Row row, std::uint32_t share) {
        std::copy_n(next, share, row.page->entities + row.index);
        world_.index.revive({next, share}, row.location());
        next += share;
    });
    append(recipe, held, parts);
}

void Spawner::forget_short_cuts() noexcept {
    recipes_.for_each([](Recipe& recipe) { recipe.quick = false; });
}

void Spawner::release() noexcept {
    release_memory(upcoming);
    release_memory(deltas_);
    release_memory(groups_);
    release_memory(group_placements_);
    release_memory(group_ids_);
    recipes_.release();
    recipe_memory_.release();
    release_memory(placements_);
    release_memory(components_);
}

Spawner::Recipe Spawner::work_out(std::span<const Part> parts) {
    placements_.clear();
    components_.clear();
    for (const Part& part : parts) {
        components_.push_back(&world_.registry.get(*part.type));
        placements_.push_back({components_.back()});
    }
    std::ranges::sort(components_, {}, &Component::id);
    if (const auto twice = std::ranges::adjacent_find(components_); twice != components_.end()) {
        fail_repeated((*twice)->type);
    }
    std::erase_if(components_,
                  [](const Component* component) { return component->set != nullptr; });

    Recipe recipe{&world_.tables.get(components_), placements_};
    for (Placement& place : placements_) {
        SparseSet* const set = place.component->set;
        place.table = set != nullptr ? &set->table : recipe.table;
        place.column = place.table->find_column(*place.component);
        place.stride = place.table->columns[place.column].stride;
        recipe.unboxed_in_table = recipe.unboxed_in_table && !set && !place.component->boxed;
    }
    return recipe;
}

Spawner::Recipe Spawner::recipe_for(std::span<const Part> parts, const void* shape) {
    if (const Recipe* const known = recipes_.find(key_of(shape))) {
        const_cast<Recipe*>(known)->quick = known->unboxed_in_table && !is_observed(*known);
        return *known;
    }
    Recipe recipe = work_out(parts);
    recipe.quick = recipe.unboxed_in_table && !is_observed(recipe);
    if (!parts.empty()) {
        auto* const kept = static_cast<Placement*>(
            recipe_memory_.allocate(recipe.placements.size_bytes(), alignof(Placement)));
        std::uninitialized_copy(placements_.begin(), placements_.end(), kept);
        recipe.placements = {kept, parts.size()};
    }
    recipes_.insert(key_of(shape), recipe);
    return recipe;
}

bool Spawner::is_observed(const Recipe& recipe) noexcept {
    return std::ranges::any_of(recipe.placements,
                               [](const Placement& place) { return place.component->observed; });
}

void Spawner::run(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts) {
    if (ids.empty()) {
        return;
    }
    if (!is_observed(recipe)) {
        build(recipe, ids, parts);
        state_of(world_).finish_unobserved();
        return;
    }
    deltas_.clear();
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (const Component* component = recipe.placements[index].component; component->observed) {
            const bool disabled = parts[index].disabled;
            deltas_.push_back({component, Presence::absent,
                               disabled ? Presence::disabled : Presence::enabled, !disabled});
        }
    }
    WorldState& world = state_of(world_);
    Reaction reaction(world);
    world.agenda.expect({}, deltas_, Life::begins);
    world.agenda.repeat(reaction.first_after(), ids.size());
    build(recipe, ids, parts);
    world.agenda.address(reaction.first_after(), ids);
    reaction.finish();
}

void Spawner::build(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts) {
    const Scoped moving(world_.phase, Phase::moving);
    world_.index.reserve(ids.size());
    reserve(recipe, ids.size(), parts);
    construct(recipe, ids.size(), parts);
    OnExit undo([&] {
        for (const Placement& place : recipe.placements) {
            destruct(place, ids.size());
        }
    });
    // Ids are reserved again, because a constructor may have taken some for a command buffer.
    reserve_ids(recipe, ids.size());
    undo.dismiss();
    commit(recipe, ids, parts);
    state_of(world_).settle();
}

void Spawner::reserve(const Recipe& recipe, std::size_t count, std::span<const Part> parts) {
    world_.walkers.before_append(*recipe.table);
    recipe.table->reserve(recipe.offset + count);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Placement& place = recipe.placements[index];
        if (parts[index].disabled) {
            world_.allow_disabling(*place.component);
        }
        if (place.component->boxed) {
            place.component->pool->reserve(count);
        }
        if (place.table->sparse) {
            world_.walkers.before_append(*place.table);
            place.table->reserve(place.offset + count);
        }
    }
}

void Spawner::reserve_ids(const Recipe& recipe, std::size_t count) {
    world_.index.reserve(count);
    for (const Placement& place : recipe.placements) {
        if (place.table->sparse) {
            world_.index.cover_upcoming(place.table->records, count);
        }
    }
}

template <class Visit>
void Spawner::for_each_extent(const Placement& place, std::size_t rows, Visit visit) {
    const Column& column = place.table->columns[place.column];
    place.table->for_each_extent(
        place.table->size() + place.offset, rows, [&](Row row, std::uint32_t share) {
            visit(column, column.cell(row.page->segment(place.column), row.index), share);
        });
}

void Spawner::destruct(const Placement& place, std::size_t rows) noexcept {
    for_each_extent(place, rows, [](const Column& column, std::byte* cell, std::uint32_t share) {
        for (; share != 0; --share, cell += column.stride) {
            column.component->destroy_cell(cell);
        }
    });
}

void Spawner::construct(const Recipe& recipe, std::size_t count, std::span<const Part> parts) {
    const Scoped building(world_.phase, Phase::building);
    const Paused paused(state_of(world_).sharing, Sharing::Guest::constructors);
    std::size_t part = 0;
    std::size_t made = 0;
    OnExit undo([&] {
        for (std::size_t done = 0; done <= part; ++done) {
            destruct(recipe.placements[done], done < part ? count : made);
        }
    });
    for (; part < parts.size(); ++part, made = 0) {
        if (const Placement& place = recipe.placements[part]; !place.component->is_tag()) {
            for_each_extent(
                place, count, [&](const Column& column, std::byte* cell, std::uint32_t share) {
                    construct_cells(column, cell, share, parts[part].source, made, made);
                });
        }
    }
    undo.dismiss();
}

void Spawner::commit(const Recipe& recipe, std::span<Entity> ids,
                     std::span<const Part> parts) noexcept {
    Table& table = *recipe.table;
    Entity* out = ids.data();
    table.for_each_extent(table.size(), ids.size(), [&](Row row, std::uint32_t share) {
        const std::span<Entity> taken(row.page->entities + row.index, share);
        world_.index.take(taken, row.location());
        out = std::ranges::copy(taken, out).out;
    });
    append(recipe, ids, parts);
}

void Spawner::append(const Recipe& recipe, std::span<const Entity> ids,
                     std::span<const Part> parts) noexcept {
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Placement& place = recipe.placements[index];
        if (!place.table->sparse && !place.component->marked) {
            continue;
        }
        const Entity* id = ids.data();
        place.table->for_each_extent(
            place.table->size(), ids.size(), [&](Row row, std::uint32_t share) {
                Segment& segment = row.page->segment(place.column);
                mark_added(*place.component, segment, row.index, share);
                if (parts[index].disabled) {
                    disable_new_rows(*segment.marks, row.index, share);
                }
                for (; place.table->sparse && share != 0; --share, ++row.index, ++id) {
                    row.page->entities[row.index] = *id;
                    place.table->records.place(*id, row.location());
                }
            });
        if (place.table->sparse) {
            place.table->append(ids.size());
        }
    }
    recipe.table->append(ids.size());
}

Spawner::Groups::Groups(Spawner& spawner, std::size_t count, std::size_t groups, std::size_t parts)
    : spawner_(spawner), count_(count) {
    constexpr std::uint64_t too_many = limits::entities + 1;
    const std::uint64_t total = std::min<std::uint64_t>(count, too_many) * groups;
    spawner.world_.index.reserve(static_cast<std::size_t>(std::min(total, too_many)));
    spawner.groups_.clear();
    spawner.group_placements_.clear();
    make_room(spawner.groups_, groups);
    make_room(spawner.group_placements_, parts);
}

Spawner::Groups::~Groups() {
    for (const Group& group : spawner_.groups_) {
        const bool constructed = &group < spawner_.groups_.data() + constructed_;
        group.recipe.table->arriving = 0;
        for (const Placement& place : group.recipe.placements) {
            destruct(place, constructed ? count_ : 0);
            place.table->arriving = 0;
        }
    }
}

void Spawner::Groups::add(std::span<const Part> parts) {
    Recipe recipe = spawner_.work_out(parts);
    Vector<Placement>& kept = spawner_.group_placements_;
    recipe.offset = recipe.table->arriving;
    for (Placement place : recipe.placements) {
        place.offset = place.table->arriving;
        place.table->arriving += place.table->sparse ? narrow(count_) : 0;
        kept.push_back(place);
    }
    recipe.table->arriving += narrow(count_);
    recipe.placements = std::span(kept).last(parts.size());
    spawner_.groups_.push_back({recipe, parts});
    spawner_.reserve(recipe, count_, parts);
    spawner_.construct(recipe, count_, parts);
    ++constructed_;
}

void Spawner::Groups::reserve_ids() {
    const std::size_t total = count_ * spawner_.groups_.size();
    EntityIndex& index = spawner_.world_.index;
    index.reserve(total);
    grow_to(spawner_.upcoming, total);
    grow_to(spawner_.group_ids_, total);
    index.list_upcoming(std::span(spawner_.upcoming).first(total));
    const std::uint32_t* slots = spawner_.upcoming.data();
    for (const Group& group : spawner_.groups_) {
        for (const Placement& place : group.recipe.placements) {
            for (std::size_t copy = 0; place.table->sparse && copy < count_; ++copy) {
                place.table->records.cover(slots[copy]);
            }
        }
        slots += count_;
    }
}

std::span<const Entity> Spawner::Groups::commit() noexcept {
    Entity* ids = spawner_.group_ids_.data();
    for (const Group& group : spawner_.groups_) {
        spawner_.commit(group.recipe, {ids, count_}, group.parts);
        ids += count_;
    }
    constructed_ = 0;
    return {spawner_.group_ids_.data(), ids};
}

Entity try_spawn(Lookup& world, const void* shape, void** cells) noexcept {
    return state_of(world).spawner.try_claim(shape, cells);
}

Entity spawn(Lookup& world, std::span<const Part> parts, const void* shape) {
    return state_of(world).spawner.spawn_one(parts, shape);
}

void spawn_batch(Lookup& world, std::span<Entity> ids, std::span<const Part> parts) {
    state_of(world).spawner.spawn(ids, parts);
}

} // namespace varve::detail

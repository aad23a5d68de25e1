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
    : world_(world),
      recipes_(world.allocator.scratch),
      recipe_memory_(world.allocator.scratch),
      placements_(&world.allocator.scratch),
      components_(&world.allocator.scratch) {}

VARVE_INLINE Entity Spawner::try_claim(const void* shape, void** cells) noexcept {
    const Recipe* const recipe = recipes_.find(key_of(shape));
    if (recipe == nullptr || !recipe->unboxed_in_table || world_.changing() ||
        world_.walkers.any() || !world_.index.can_take_one()) [[unlikely]] {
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

void Spawner::release() noexcept {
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
        return *known;
    }
    Recipe recipe = work_out(parts);
    if (!parts.empty()) {
        auto* const kept = static_cast<Placement*>(
            recipe_memory_.allocate(recipe.placements.size_bytes(), alignof(Placement)));
        std::uninitialized_copy(placements_.begin(), placements_.end(), kept);
        recipe.placements = {kept, parts.size()};
    }
    recipes_.insert(key_of(shape), recipe);
    return recipe;
}

void Spawner::run(const Recipe& recipe, std::span<Entity> ids, std::span<const Part> parts) {
    if (ids.empty()) {
        return;
    }
    const Scoped moving(world_.phase, Phase::moving);
    reserve(recipe, ids.size(), parts);
    construct(recipe, ids.size(), parts);
    commit(recipe, ids, parts);
    state_of(world_).settle();
}

void Spawner::reserve(const Recipe& recipe, std::size_t count, std::span<const Part> parts) {
    world_.index.reserve(count);
    world_.walkers.before_append(*recipe.table);
    recipe.table->reserve(count);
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
            place.table->reserve(count);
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

void Spawner::construct(const Recipe& recipe, std::size_t count, std::span<const Part> parts) {
    const auto for_each_extent = [&recipe](std::size_t part, std::size_t rows, auto visit) {
        const Placement& place = recipe.placements[part];
        const Column& column = place.table->columns[place.column];
        place.table->for_each_extent(place.table->size(), rows, [&](Row row, std::uint32_t share) {
            visit(column, column.cell(row.page->segment(place.column), row.index), share);
        });
    };
    const Scoped building(world_.phase, Phase::building);
    std::size_t part = 0;
    std::size_t made = 0;
    OnExit undo([&] {
        for (std::size_t done = 0; done <= part && done < parts.size(); ++done) {
            for_each_extent(done, done < part ? count : made,
                            [](const Column& column, std::byte* cell, std::uint32_t share) {
                                for (; share != 0; --share, cell += column.stride) {
                                    column.component->destroy_cell(cell);
                                }
                            });
        }
    });
    for (; part < parts.size(); ++part, made = 0) {
        if (!recipe.placements[part].component->is_tag()) {
            for_each_extent(
                part, count, [&](const Column& column, std::byte* cell, std::uint32_t share) {
                    construct_cells(column, cell, share, parts[part].source, made, made);
                });
        }
    }
    // Ids are reserved again, because a constructor may have taken some for a command buffer.
    reserve_ids(recipe, count);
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
    table.append(ids.size());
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

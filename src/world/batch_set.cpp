// Giving one component to many entities.
//
// Every value is written before any row moves, so the ids and values may be in the world's own
// memory.
#include <optional>

#include "base/fail.hpp"
#include "base/scope.hpp"
#include "type/staging.hpp"
#include "world/batches.hpp"
#include "world/edits.hpp"
#include "world/rules.hpp"

namespace varve::detail {
namespace {

// Whether the values are a span of the very component that they are to be written to. It asks the
// component's pages or the entities, whichever are fewer.
bool overwrites_source(const Store& store, const Component& component, const Source& source,
                       std::span<const Entity> ids) noexcept {
    if (source.step == 0 || component.boxed) {
        return false;
    }
    const std::uint64_t first = key_of(source.data);
    const std::uint64_t end = first + ids.size() * source.step;
    if (ids.size() < component.listed_pages) {
        return std::ranges::any_of(ids, [&](Entity entity) {
            return key_of(store.read(component, entity)) - first < end - first;
        });
    }
    return std::ranges::any_of(component.tables, [&](const Table* table) {
        const std::uint32_t column = table->find_column(component);
        return std::ranges::any_of(table->pages(), [&](Page* page) {
            const Segment& segment = page->segment(column);
            return key_of(segment.data) < end &&
                   first < key_of(table->columns[column].cell(segment, page->size));
        });
    });
}

// The values of a batch, in a form that goes into cells without failing: plain bytes as they are,
// and anything else constructed ahead.
class BatchValues {
public:
    // Nothing after it can fail, so it ends by announcing the change.
    BatchValues(WorldState& world, Component& component, const Source& source,
                std::span<const Entity> ids, Reaction& reaction)
        : component_(component), source_(source) {
        if (!component.is_tag() && (!copies_bytes(component.type, source) ||
                                    overwrites_source(world, component, source, ids))) {
            const Scoped building(world.phase, Phase::building);
            staging_.emplace(world.allocator.scratch, component.type, ids.size()).fill(source);
        }
        reaction.announce();
        if (component.plain && !component.is_tag() && !staging_) {
            plain_values_ = static_cast<const std::byte*>(source.data);
        }
    }

    // Takes the values in order. `raw` says that the cell has none yet.
    VARVE_INLINE void store(std::size_t index, Cell cell, std::uint32_t row, bool raw) noexcept {
        if (plain_values_ != nullptr) [[likely]] {
            copy_bytes(cell.address, plain_values_ + index * source_.step, size_);
            if (!raw) {
                mark_block(cell.segment->dirty, row);
            }
        } else {
            store_any(index, cell, row, raw);
        }
    }

private:
    VARVE_NOINLINE void store_any(std::size_t index, Cell cell, std::uint32_t row,
                                  bool raw) noexcept {
        if (staging_ && raw) {
            component_.adopt_value(cell.address, staging_->take());
        } else if (staging_) {
            component_.replace_value(cell.address, staging_->take());
        } else if (raw) {
            component_.construct_cell(cell.address, source_, index);
        } else if (!component_.is_tag()) {
            construct(component_.type, value_in(component_, cell.address), source_, index);
        }
        mark_written(component_, *cell.segment, row);
        if (component_.marked) [[unlikely]] {
            stamp(component_, added_event, *cell.segment, row, raw ? 1 : 0, component_.clock);
            set_disabled(component_, *cell.segment, row, false);
        }
    }

    Component& component_;
    const Source source_;
    const std::size_t size_ = component_.cell_size;
    const std::byte* plain_values_ = nullptr;
    std::optional<Staging> staging_;
};

VARVE_INLINE Location home_or_fail(const WorldState& world, Entity entity,
                                   const Component& component) {
    const Location home = world.entities.find(entity);
    if (!home) [[unlikely]] {
        fail_dead("set", component.type.name, entity);
    }
    return home;
}

void check_against_iterations(WorldState& world, std::span<const Entity> ids,
                              const Component& component) {
    for (const Entity entity : ids) {
        const Location home = home_or_fail(world, entity, component);
        const Location at = Store::location_for(component, entity, home);
        if (world.holds(component, at)) {
            world.walkers.before_toggle(component, at);
        } else {
            check_add(world, entity, home, component);
        }
    }
}

void set_in_sparse(WorldState& world, std::span<const Entity> ids, Component& component,
                   const Source& source, Reaction& reaction) {
    SparseSet& set = *component.set;
    std::size_t absent = 0;
    for (std::size_t index = 0; index < ids.size(); ++index) {
        prefetch_ahead(world.entities, ids, index);
        const Entity entity = ids[index];
        home_or_fail(world, entity, component);
        set.records.cover(entity.index());
        absent += set.table.size() == 0 || !set.view.find(entity) ? 1U : 0U;
    }
    world.walkers.before_append(set.table);
    set.table.reserve(absent);
    if (component.boxed) {
        component.pool->reserve(absent);
    }
    BatchValues values(world, component, source, ids, reaction);

    const Column& column = set.table.columns[0];
    for (std::size_t index = 0; index < ids.size(); ++index) {
        prefetch_ahead(set.view, ids, index);
        const Location at = set.view.find(ids[index]);
        const Row row = at ? world.row_at(at) : set.table.next_row();
        Segment& segment = row.page->segment(0);
        if (!at) {
            append_to_set(set, row, ids[index]);
        }
        values.store(index, {column.cell(segment, row.index), &segment}, row.index, !at);
    }
    if (absent != 0) {
        world.settle();
    }
}

void set_in_tables(WorldState& world, std::span<const Entity> ids, Component& component,
                   const Source& source, Reaction& reaction) {
    Selection& movers = world.selection;
    movers.begin();
    // Only a value that owns something needs to know if a repeated id got to its cell first.
    const bool tracks_first = !component.drops_cells || component.stamped[added_event];
    Vector<bool> is_first(tracks_first ? ids.size() : 0, false, &world.allocator.scratch);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        prefetch_ahead(world.entities, ids, index);
        const Location home = home_or_fail(world, ids[index], component);
        if (!world.holds(component, home) && movers.add(home) && tracks_first) {
            is_first[index] = true;
        }
    }

    const std::span<Selection::Group> groups = movers.finish();
    std::size_t moving = 0;
    for (Selection::Group& group : groups) {
        group.target = world.tables.gain(*group.table, component).target;
        group.first_row = group.target->size();
        world.walkers.before_append(*group.target);
        group.target->reserve(group.count);
        moving += group.count;
    }
    if (component.boxed) {
        component.pool->reserve(moving);
    }
    BatchValues values(world, component, source, ids, reaction);

    // Each step below may miss the cache, so it is taken for a whole stretch of ids at a time.
    constexpr std::size_t stretch = 128;
    Location places[stretch];
    Cell cells[stretch];
    bool moves[stretch];
    for (std::size_t first = 0; first < ids.size(); first += stretch) {
        const std::size_t count = std::min(stretch, ids.size() - first);
        for (std::size_t at = 0; at < count; ++at) {
            places[at] = world.entities[ids[first + at].index()].location;
        }
        for (std::size_t at = 0; at < count; ++at) {
            movers.prefetch(places[at]);
        }
        for (std::size_t at = 0; at < count; ++at) {
            moves[at] = movers.contains(places[at]);
            if (moves[at]) {
                const Selection::Group& group = movers.group_of(places[at]);
                places[at] =
                    group.target->locate(group.first_row + movers.rank_of(places[at])).location();
            }
        }
        for (std::size_t at = 0; at < count; ++at) {
            cells[at] = world.cell(component, places[at]);
            VARVE_PREFETCH(cells[at].address);
        }
        for (std::size_t at = 0; at < count; ++at) {
            values.store(first + at, cells[at], places[at].row(),
                         tracks_first ? is_first[first + at] : moves[at]);
        }
    }
    for (const Selection::Group& group : groups) {
        movers.transfer(group);
    }
    if (moving != 0) {
        world.settle();
    }
}

} // namespace

void set_batch(Lookup& lookup, std::span<const Entity> ids, const Part& part) {
    WorldState& world = state_of(lookup);
    check_not_changing(world, "set a batch");
    check_length(part, ids.size());
    if (is_prefab_tag(*part.type) && world.links.in_use()) [[unlikely]] {
        tag_prefabs(world, ids, Op::set);
        return;
    }
    Reaction reaction(world);
    set_batch(world, ids, part, reaction);
    reaction.finish();
}

void set_batch(WorldState& world, std::span<const Entity> ids, const Part& part,
               Reaction& reaction) {
    if (ids.empty()) {
        return;
    }
    Component& component = component_to_add(world, *part.type, ids);
    if (!component.type.movable) {
        fail(Errc::invalid_component, "cannot set a batch of ", component.type.name,
             ": it cannot be moved. Use emplace on each entity.");
    }
    if (world.walkers.any()) {
        check_against_iterations(world, ids, component);
    }
    // An observer that runs first may change the caller's list.
    Vector<Entity> kept(&world.allocator.scratch);
    if (component.observed) {
        expect_batch(world, ids, component, Presence::enabled);
        kept.assign(ids.begin(), ids.end());
        ids = kept;
    }
    const Scoped moving(world.phase, Phase::moving);
    if (component.set != nullptr) {
        set_in_sparse(world, ids, component, part.source, reaction);
    } else {
        set_in_tables(world, ids, component, part.source, reaction);
    }
}

std::span<const Entity> rows_at(std::span<const Entity> ids, std::size_t offset,
                                std::size_t count) {
    if (offset > ids.size() || count > ids.size() - offset) {
        fail(Errc::invalid_batch, "cannot write ", count, " values at offset ", offset,
             ": there are only ", ids.size(), " rows. Allocate more, or write fewer.");
    }
    return ids.subspan(offset, count);
}

} // namespace varve::detail

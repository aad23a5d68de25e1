// While a StateWriter lives, the set of free slots lags behind the records. No id can be issued
// meanwhile, as the world is never idle between its steps.
#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "base/fail.hpp"
#include "history/restore.hpp"
#include "history/tracker.hpp"
#include "state/schedules.hpp"
#include "state/source.hpp"
#include "type/staging.hpp"
#include "world/edits.hpp"
#include "world/parts_by_id.hpp"

namespace varve {
namespace detail {
namespace {

[[noreturn]] void fail_to_use(Entity entity, const char* cause) {
    fail(Errc::invalid_batch, "cannot use the id ", to_string(entity), ": ", cause);
}

// The index grows as ids come, so that a new page of it is still in the cache when it is filled.
VARVE_INLINE Record& free_record(WorldState& world, std::size_t slots, Entity entity) {
    if (entity.index() >= world.index.high_water()) {
        if (entity.index() >= slots) [[unlikely]] {
            fail_to_use(entity, "its slot does not exist.");
        }
        world.index.extend(
            std::min<std::size_t>(slots, std::size_t{entity.index() | (page_rows - 1)} + 1));
    }
    Record& record = world.entities[entity.index()];
    if (record.location) [[unlikely]] {
        fail_to_use(entity, "its slot has another entity.");
    }
    return record;
}

// Whether all the ids are in rising runs of slots that have had no entity.
bool are_unused_runs(WorldState& world, std::size_t slots, std::span<const Entity> ids) {
    for (std::uint32_t next = 0; starts_with_run(ids) && ids[0].index() >= next;
         ids = ids.subspan(block_rows)) {
        const Record* const records =
            &free_record(world, slots, ids[block_rows - 1]) - (block_rows - 1);
        static constexpr Record unused[block_rows] = {};
        if (ids[0].generation() == 0 || std::memcmp(records, unused, sizeof unused) != 0) {
            return false;
        }
        next = ids[0].index() + block_rows;
    }
    return ids.empty();
}

// A slot is marked as taken for a moment, to find the ids that share one.
void check_newcomers(WorldState& world, std::size_t slots, std::span<const Entity> ids) {
    if (are_unused_runs(world, slots, ids)) {
        return;
    }
    std::size_t marked = 0;
    const OnExit unmark([&] {
        for (const Entity entity : ids.first(marked)) {
            world.entities[entity.index()].location = {};
        }
    });
    for (; marked != ids.size(); ++marked) {
        prefetch_ahead(world.entities, ids, marked);
        if (ids[marked].generation() == 0) [[unlikely]] {
            fail_to_use(ids[marked], "generations start at 1.");
        }
        free_record(world, slots, ids[marked]).location = {1};
    }
}

// It goes by the blocks that were written since the last snapshot or hash.
void update_free_slots(WorldState& world) noexcept {
    if (world.index.is_full()) {
        return;
    }
    const std::span<const Word> dirty = world.index.records.dirty();
    for (std::uint32_t page = 0; page != dirty.size(); ++page) {
        for_each_bit(dirty[page], [&](std::uint32_t block) {
            world.index.restore_block(page * page_rows + block * block_rows);
        });
    }
}

template <class Edit>
void edit_links_once(WorldState& world, Edit edit) {
    OnExit undo([&world] { world.editor.roll_back(); });
    edit(world.editor);
    undo.dismiss();
    world.editor.commit();
}

// They go by way of the table's spare row.
void swap_rows(Table& table, std::uint32_t first, std::uint32_t second) {
    table.reserve(1);
    const Row rows[] = {table.next_row(), table.locate(first), table.locate(second)};
    for (const std::size_t to : {0U, 1U, 2U}) {
        const Row from = rows[(to + 1) % 3];
        const Move move{from.index, rows[to].index, 1};
        move_rows(*from.page, *rows[to].page, {&move, 1});
    }
    table.note_moved_rows();
}

template <class T>
void replace_resource(WorldState& world, std::optional<T> value) {
    if (value) {
        world.resources.set(type_info<T>, source_of(std::move(*value)));
    } else {
        world.resources.remove(type_info<T>);
    }
}

} // namespace
} // namespace detail

using detail::LinkEditor;
using detail::Phase;
using detail::WorldAccess;
using detail::WorldState;

// Lets one verb through.
class StateWriter::Step {
public:
    explicit Step(const StateWriter& writer, Phase phase = Phase::idle)
        : world(checked(writer)), phase_(world.phase, phase) {}

    WorldState& world;

private:
    static WorldState& checked(const StateWriter& writer) {
        if (writer.world_ == nullptr) [[unlikely]] {
            detail::fail(Errc::detached, "the StateWriter has been committed. Make a new one.");
        }
        return WorldAccess::state(*writer.world_);
    }

    detail::Scoped<Phase> phase_;
};

StateWriter::StateWriter(World& world) : world_(&world) {
    WorldState& state = WorldAccess::state(world);
    detail::check_restorable(state, "write a world's state");
    before_ = snapshot(world);
    state.phase = Phase::building;
    state.dispatch.muted = true;
}

// Without the memory to restore it, the world stays as the writer has left it, which is valid.
StateWriter::~StateWriter() {
    if (world_ != nullptr) {
        WorldState& state = WorldAccess::state(*world_);
        end();
        std::exception_ptr ignored;
        detail::catch_first(ignored, [&] { detail::put_back(state, before_); });
    }
}

void StateWriter::end() noexcept {
    WorldState& state = WorldAccess::state(*std::exchange(world_, nullptr));
    detail::update_free_slots(state);
    state.phase = Phase::moving;
    state.settle();
    state.phase = Phase::idle;
    state.dispatch.muted = false;
    ++state.restores;
}

ComponentId register_component(World& world, ValueType type, const ComponentOptions& options) {
    if (!type.is_native()) {
        detail::fail(Errc::invalid_component, "cannot register ", type.name(),
                     " as a C++ type: it was described at run time. Pass its ComponentInfo.");
    }
    return detail::register_type(detail::WorldAccess::state(world),
                                 detail::StateAccess::unwrap(type), &options);
}

ComponentId StateWriter::component(ValueType type, const ComponentOptions& options) {
    const Step step(*this);
    return register_component(*world_, type, options);
}

ComponentId StateWriter::component(const ComponentInfo& info) {
    const Step step(*this);
    return world_->component(info);
}

void StateWriter::define(ComponentId relation, const RelationOptions& options) {
    const Step step(*this);
    world_->relations().define(relation, options);
}

void StateWriter::reserve_slots(std::size_t slots) {
    const Step step(*this);
    slots_ = std::max(slots_, slots);
}

void StateWriter::forget_dead() {
    const Step step(*this);
    for (std::uint32_t slot = 0; slot != step.world.index.high_water(); ++slot) {
        if (const detail::Record record = step.world.entities[slot];
            record.generation != 0 && !record.location) {
            step.world.index.records.edit(slot) = {};
        }
    }
}

void StateWriter::bury(Entity entity) {
    const Step step(*this);
    detail::free_record(step.world, slots_, entity);
    step.world.index.records.place(entity, {});
}

void StateWriter::append(std::span<const Entity> ids, std::span<const ComponentColumn> columns) {
    const Step step(*this);
    WorldState& world = step.world;
    const detail::PartsById parts(world, world.allocator.scratch, columns);
    for (const detail::Part& part : std::span<const detail::Part>(parts)) {
        detail::check_length(part, ids.size());
    }
    detail::check_newcomers(world, slots_, ids);
    if (!ids.empty()) {
        world.spawner.revive(ids, parts);
    }
}

void StateWriter::erase(Entity entity) {
    const Step step(*this);
    WorldState& world = step.world;
    detail::check_alive(world, "erase", entity);
    const detail::Link link = detail::link_to(entity);
    if (world.links.node(link).children.first != 0) {
        detail::fail(Errc::invalid_link, "cannot erase ", entity,
                     ": it has children. Detach them first.");
    }
    world.phase = Phase::moving;
    for (detail::Relation* relation : world.links.relations()) {
        relation->forget(link);
    }
    world.phase = Phase::idle;
    world.index.restore_block(entity.index() / detail::block_rows * detail::block_rows);
    world_->destroy(entity);
}

void StateWriter::set(Entity entity, ComponentId id, const void* value) {
    const Step step(*this);
    world_->set(entity, id, value);
}

void StateWriter::remove(Entity entity, ComponentId id) {
    const Step step(*this);
    world_->remove(entity, id);
}

void StateWriter::enable(Entity entity, ComponentId id) {
    const Step step(*this);
    world_->enable(entity, id);
}

void StateWriter::disable(Entity entity, ComponentId id) {
    const Step step(*this);
    world_->disable(entity, id);
}

void StateWriter::move_to_row(Entity entity, std::size_t row, ComponentId id) {
    const Step step(*this, Phase::moving);
    WorldState& world = step.world;
    const detail::Location at =
        id ? world.registry.at(id).records->find(entity) : world.entities.find(entity);
    if (!at || row >= world.row_at(at).page->table->size()) {
        detail::fail(Errc::invalid_batch, "cannot move ", entity, " to row ", row,
                     ": it is not in a table that has such a row.");
    }
    if (const detail::Row from = world.row_at(at); from.in_table() != row) {
        detail::swap_rows(*from.page->table, from.in_table(), detail::narrow(row));
        ++world.address_epoch;
    }
}

void StateWriter::order_tables(std::span<const std::vector<ComponentId>> tables) {
    const Step step(*this);
    WorldState& world = step.world;
    std::vector<detail::Table*> order;
    std::unordered_set<detail::Table*> listed;
    const auto add = [&](detail::Table* table) {
        if (listed.insert(table).second) {
            order.push_back(table);
        }
    };
    std::vector<detail::Component*> components;
    for (const std::vector<ComponentId>& ids : tables) {
        components.clear();
        for (const ComponentId id : ids) {
            if (detail::Component& component = world.registry.at(id); component.set == nullptr) {
                components.push_back(&component);
            }
        }
        std::ranges::sort(components, {}, &detail::Component::id);
        components.erase(std::ranges::unique(components).begin(), components.end());
        add(&world.tables.get(components));
    }
    for (detail::Table* table : world.tables.ordered()) {
        if (table->size() != 0) {
            add(table);
        }
    }
    world.tables.reorder(order);
}

void StateWriter::attach(Entity child, Entity parent) {
    const Step step(*this);
    detail::check_alive(step.world, "attach", child);
    if (parent) {
        detail::check_alive(step.world, "attach a child to", parent);
    }
    detail::edit_links_once(step.world, [&](LinkEditor& editor) {
        parent ? editor.attach(child, parent) : static_cast<void>(editor.detach(child));
    });
}

void StateWriter::rename(Entity entity, std::string_view name) {
    const Step step(*this);
    name.empty() ? static_cast<void>(world_->names().remove(entity))
                 : world_->names().set(entity, name);
}

void StateWriter::relate(Entity source, ComponentId relation, Entity target, const void* value) {
    const Step step(*this, Phase::building);
    WorldState& world = step.world;
    detail::check_alive(world, "add a pair from", source);
    detail::check_alive(world, "add a pair to", target);
    detail::Relation& pairs = world.links.relation(world.registry.at(relation));
    const auto has_target = [&pairs](Entity end) {
        return pairs.first(detail::link_to(end), detail::source_side) != 0;
    };
    if (pairs.options.exclusive &&
        pairs.find(detail::link_to(source), detail::link_to(target)) == 0 &&
        (has_target(source) || (pairs.options.symmetric && has_target(target)))) {
        detail::fail(Errc::invalid_link, "cannot add a pair of ", pairs.name, " from ", source,
                     " to ", target, ": the relation is exclusive, and it would be a second one.");
    }
    const detail::TypeInfo& type = pairs.component.type;
    detail::Staging staging(world.allocator.scratch, type, type.size != 0 ? 1 : 0);
    staging.fill(detail::copy_source(type, value));
    void* copy = type.size != 0 ? staging.take() : nullptr;
    const detail::OnExit drop([&] {
        if (copy != nullptr) {
            detail::destroy(type, copy);
        }
    });
    detail::edit_links_once(world, [&](LinkEditor& editor) {
        editor.relate(pairs, source, target, copy, detail::Put::set);
    });
}

void StateWriter::unrelate(Entity source, ComponentId relation, Entity target) {
    const Step step(*this);
    world_->relations().remove(source, relation, target);
}

void StateWriter::set_resource(ValueType type, const void* value) {
    const Step step(*this, Phase::building);
    const detail::TypeInfo& own =
        type.is_native() ? detail::StateAccess::unwrap(type)
                         : detail::origin_of(step.world, find_component(*world_, type));
    if (value != nullptr) {
        step.world.resources.set(own, detail::source_for(own, value));
    } else {
        step.world.resources.remove(own);
    }
}

void StateWriter::set_schedules(const std::optional<StoredSchedules>& schedules) {
    const Step step(*this, Phase::building);
    detail::replace_resource(step.world,
                             schedules ? std::optional(detail::schedule_state_from(*schedules))
                                       : std::nullopt);
}

void StateWriter::set_cursors(const std::optional<std::vector<StoredCursor>>& cursors) {
    const Step step(*this, Phase::building);
    detail::replace_resource(step.world,
                             cursors ? std::optional(detail::cursors_from(step.world, *cursors))
                                     : std::nullopt);
    detail::stamp_unseen_rows(step.world);
}

std::uint64_t StateWriter::hash() {
    const Step step(*this);
    detail::update_free_slots(step.world);
    return state_hash(*world_);
}

std::size_t StateWriter::reserved() const {
    return Step(*this).world.allocator.held_for_state();
}

void StateWriter::commit() {
    WorldState& world = Step(*this).world;
    std::optional<detail::Reaction> reaction;
    {
        const Step step(*this);
        reaction.emplace(world);
        world.agenda.expect_event(nullptr, {}, nullptr);
    }
    end();
    before_ = {};
    reaction->finish();
}

} // namespace varve

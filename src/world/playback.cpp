#include "world/playback.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "base/trace.hpp"
#include "world/batches.hpp"
#include "world/edits.hpp"

namespace varve::detail {
namespace {

// Many a system records only one kind of command, and a batch moves whole columns for those.
bool is_one_batch(std::span<const Command> commands) noexcept {
    constexpr std::size_t fewest = 64;
    const Command& first = commands.front();
    const bool suits =
        first.op == Op::destroy || first.op == Op::remove ||
        (first.op == Op::set && is_mere_bytes(*first.type) && !is_prefab_tag(*first.type));
    return suits && commands.size() >= fewest &&
           std::ranges::all_of(commands, [&first](const Command& command) {
               return command.op == first.op && command.type == first.type && !command.quiet;
           });
}

} // namespace

Playback::Playback(QueryHost& world) noexcept
    : world_(world),
      links_(world),
      fold_(world),
      deltas_(&world.allocator.scratch),
      expecting_(&world.allocator.scratch),
      boxing_(&world.allocator.scratch),
      components_(&world.allocator.scratch),
      batch_ids_(&world.allocator.scratch),
      batch_values_(&world.allocator.scratch) {}

std::size_t Playback::apply(CommandBuffer& buffer) {
    world_.ownership.check_write("apply commands");
    buffer.check_idle();
    check_unguarded(world_, "apply commands");
    if (buffer.commands.empty()) {
        return 0;
    }
    check_not_changing(world_, "apply commands");
    const Traced traced(world_.tracer, Zone::commands, buffer.label);
    Reaction reaction(state_of(world_));
    std::size_t skipped = 0;
    {
        const Scoped busy(buffer.busy, true);
        skipped = is_one_batch(buffer.commands) ? apply_as_batch(buffer, reaction)
                                                : apply_folded(buffer, reaction);
        // The payloads of events are in the buffer.
        reaction.report();
        const Scoped moving(world_.phase, Phase::moving);
        buffer.finish();
    }
    reaction.finish();
    return skipped;
}

std::size_t Playback::apply_folded(CommandBuffer& buffer, Reaction& reaction) {
    WorldState& world = state_of(world_);
    const Scoped moving(world.phase, Phase::moving);

    // Implied commands depend on the world, so they last for this attempt only.
    OnExit unexpand([&buffer] {
        std::erase_if(buffer.commands, [](const Command& command) { return command.implied; });
    });
    world.index.reserve(0);
    std::size_t skipped = links_.run(buffer);
    if (buffer.has_clears) {
        expand_clears(buffer);
    }
    skipped += fold_.run(buffer.commands);
    restructures_ = false;
    last_spawn_table_ = nullptr;
    {
        const OnExit forget([this] { forget_arrivals(); });
        for (Outcome& outcome : fold_.outcomes()) {
            prepare(outcome);
        }
    }
    if (world.dispatch.recording != nullptr) {
        expect_notices(buffer.commands);
    }
    if (buffer.has_objects) {
        run_callbacks(buffer.commands);
    }
    unexpand.dismiss();
    reaction.announce();
    if (links_.cascades()) {
        world.cascade.unlink();
    }
    commit(buffer.commands);
    if (restructures_) {
        world.settle();
    }
    return skipped;
}

void Playback::expect_notices(std::span<const Command> commands) {
    WorldState& world = state_of(world_);
    world.agenda.expect_pairs(world.editor);
    for (const Outcome& outcome : fold_.outcomes()) {
        deltas_.clear();
        for (const Change& change : fold_.changes_of(outcome)) {
            if (change.component->observed && !outcome.doomed) {
                const Presence before = presence_of(world, *change.component, outcome.entity);
                const Presence after = !change.has                             ? Presence::absent
                                       : change.toggle == Change::Toggle::keep ? before
                                       : change.toggle == Change::Toggle::on   ? Presence::enabled
                                                                               : Presence::disabled;
                deltas_.push_back({change.component, before, after, change.written});
            }
        }
        if (!deltas_.empty()) {
            world.agenda.expect(outcome.entity, deltas_,
                                outcome.spawned ? Life::begins : Life::goes_on);
        }
    }
    if (links_.cascades()) {
        expect_cascade(world);
    }
    world.agenda.finish_pairs();
    for (const Command& command : commands) {
        if (command.op == Op::emit && fold_.survives(command.entity)) {
            world.agenda.expect_event(command.type, command.entity, command.value);
        }
    }
}

void Playback::release() noexcept {
    links_.release();
    fold_.release();
    release_memory(deltas_);
    release_memory(expecting_);
    release_memory(boxing_);
    release_memory(components_);
    release_memory(batch_ids_);
    release_memory(batch_values_);
}

std::size_t Playback::apply_as_batch(CommandBuffer& buffer, Reaction& reaction) {
    const std::span<const Command> commands = buffer.commands;
    const Command& first = commands.front();
    const std::size_t size = first.op == Op::set ? first.type->size : 0;
    grow_to(batch_ids_, commands.size());
    grow_to(batch_values_, commands.size() * size / sizeof(Word) + 1);
    auto* const values = reinterpret_cast<std::byte*>(batch_values_.data());
    std::size_t count = 0;
    for (std::size_t index = 0; index < commands.size(); ++index) {
        constexpr std::size_t lookahead = 24;
        world_.entities.prefetch(commands[std::min(index + lookahead, commands.size() - 1)].entity);
        if (world_.entities.find(commands[index].entity)) {
            copy_bytes(values + count * size, commands[index].value, size);
            batch_ids_[count++] = commands[index].entity;
        }
    }

    WorldState& world = state_of(world_);
    const std::span<const Entity> ids(batch_ids_.data(), count);
    if (first.op == Op::destroy) {
        destroy_batch(world, ids, reaction);
    } else if (first.op == Op::set) {
        set_batch(world, ids, {first.type, {values, nullptr, size}}, reaction);
    } else if (Component* const component = world.registry.find(*first.type)) {
        remove_batch(world, ids, *component, reaction);
    }
    return commands.size() - count;
}

// Puts a removal after each clear for every entity that could have the component by then.
void Playback::expand_clears(CommandBuffer& buffer) {
    Vector<Command> expanded(buffer.commands.get_allocator());
    for (const Command& command : buffer.commands) {
        expanded.push_back(command);
        if (command.op != Op::clear) {
            continue;
        }
        const auto remove_from = [&](Entity entity) {
            expanded.push_back(
                {.entity = entity, .type = command.type, .op = Op::remove, .implied = true});
        };
        const Component* const component = world_.registry.find(*command.type);
        const auto is_same_type = [&](const Command& other) {
            return other.op < Op::emit &&
                   (other.type == command.type || (other.type != nullptr && component != nullptr &&
                                                   world_.registry.find(*other.type) == component));
        };
        // Only the commands since the last clear of this type can have added it.
        const Command* earlier = &command;
        bool is_first_clear = true;
        while (is_first_clear && earlier != buffer.commands.data()) {
            if (is_same_type(*--earlier)) {
                is_first_clear = earlier->op != Op::clear;
                remove_from(earlier->entity);
            }
        }
        if (is_first_clear && component != nullptr) {
            for (const Table* table : component->tables) {
                table->for_each_extent(0, table->size(), [&](Row row, std::uint32_t count) {
                    std::for_each_n(row.page->entities, count, remove_from);
                });
            }
        }
    }
    buffer.commands.swap(expanded);
}

VARVE_INLINE void Playback::prepare(Outcome& outcome) {
    const Location home = world_.entities.find(outcome.entity);
    const bool watched = world_.walkers.any() && !outcome.spawned;
    if (outcome.doomed) {
        restructures_ = true;
        if (watched) {
            check_destroy(world_, outcome.entity, home);
        }
        return;
    }
    const std::span<const Change> changes = fold_.changes_of(outcome);
    const Change* last_move = nullptr;
    std::size_t moves = 0;
    for (const Change& change : changes) {
        prepare_change(outcome, change, home);
        if (change.had != change.has && change.component->set == nullptr) {
            last_move = &change;
            ++moves;
        }
    }
    if (outcome.spawned || moves != 0) {
        Table* const source = outcome.spawned ? nullptr : world_.row_at(home).page->table;
        if (source == nullptr) {
            outcome.target = &table_for_spawn(changes);
        } else if (moves != 1) {
            outcome.target = &table_after(source, changes);
        } else {
            Component& component = *last_move->component;
            const Edge& edge = last_move->has ? world_.tables.gain(*source, component)
                                              : world_.tables.loss(*source, component);
            outcome.target = edge.target;
            outcome.column = edge.column;
        }
        expect_row(*outcome.target);
    }
}

Table& Playback::table_for_spawn(std::span<const Change> changes) {
    const auto alike = [](const Change& left, const Change& right) {
        return left.component == right.component && left.has == right.has;
    };
    if (last_spawn_table_ == nullptr || !std::ranges::equal(changes, last_spawn_, alike)) {
        last_spawn_table_ = &table_after(nullptr, changes);
        last_spawn_ = changes;
    }
    return *last_spawn_table_;
}

// Following edges would make a table for every step on the way.
Table& Playback::table_after(const Table* source, std::span<const Change> changes) {
    components_.clear();
    for (std::size_t column = 0; source != nullptr && column < source->columns.size(); ++column) {
        components_.push_back(source->columns[column].component);
    }
    for (const Change& change : changes) {
        if (change.had != change.has && change.component->set == nullptr) {
            const auto place =
                std::ranges::lower_bound(components_, change.component->id, {}, &Component::id);
            if (change.has) {
                components_.insert(place, change.component);
            } else {
                components_.erase(place);
            }
        }
    }
    return world_.tables.get(components_);
}

VARVE_INLINE void Playback::prepare_change(const Outcome& outcome, const Change& change,
                                           Location home) {
    Component& component = *change.component;
    if (change.toggle == Change::Toggle::off) {
        world_.allow_disabling(component);
    }
    if (world_.walkers.any() && !outcome.spawned) [[unlikely]] {
        const Location at = Store::location_for(component, outcome.entity, home);
        if (change.had && change.has) {
            if (change.source != Change::no_source) {
                check_replace(world_, outcome.entity, at, component);
            }
            world_.walkers.before_toggle(component, at);
        } else if (change.had) {
            check_remove(world_, outcome.entity, at, component);
        } else if (change.has) {
            check_add(world_, outcome.entity, home, component);
        }
    }
    restructures_ = restructures_ || change.had != change.has;
    if (!change.has || change.had) {
        return;
    }
    if (component.set != nullptr) {
        component.set->records.cover(outcome.entity.index());
        expect_row(component.set->table);
    }
    if (component.boxed && component.type.movable) {
        if (component.arriving == 0) {
            boxing_.push_back(&component);
        }
        component.pool->reserve(++component.arriving);
    }
}

VARVE_INLINE void Playback::expect_row(Table& table) {
    if (table.arriving == 0) {
        world_.walkers.before_append(table);
        expecting_.push_back(&table);
        restructures_ = true;
    }
    table.reserve(++table.arriving);
}

void Playback::forget_arrivals() noexcept {
    for (Table* table : expecting_) {
        table->arriving = 0;
    }
    for (Component* component : boxing_) {
        component->arriving = 0;
    }
    expecting_.clear();
    boxing_.clear();
}

// Callbacks see the world as it was, links included.
void Playback::run_callbacks(std::span<const Command> commands) {
    for (const Command& command : commands) {
        if (command.op != Op::call) {
            continue;
        }
        Callback& callback = *static_cast<Callback*>(command.value);
        if (!callback.due || std::exchange(callback.done, true)) {
            continue;
        }
        state_of(world_).editor.undo();
        const Scoped building(world_.phase, Phase::building);
        if (command.type == nullptr) {
            callback.call(callback.closure, command.entity, callback.values);
        } else {
            void* const value = callback.target != nullptr
                                    ? callback.target
                                    : world_.write(*command.type, command.entity);
            callback.call(callback.closure, command.entity, {&value, 1});
        }
    }
}

void Playback::commit(std::span<Command> commands) noexcept {
    const std::span<const Outcome> outcomes = fold_.outcomes();
    bool any_doomed = false;
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
        const Outcome& outcome = outcomes[index];
        any_doomed = any_doomed || outcome.doomed;
        if (outcome.doomed) {
            continue;
        }
        prefetch_ahead(outcomes, index);
        Location home = world_.entities.find(outcome.entity);
        if (outcome.target != nullptr) {
            const Row to = outcome.target->next_row();
            if (outcome.spawned) {
                to.page->entities[to.index] = outcome.entity;
                world_.index.revive(outcome.entity, to.location());
                outcome.target->append(to);
            } else {
                move_to(outcome, world_.row_at(home), to);
            }
            home = to.location();
        }
        for (const Change& change : fold_.changes_of(outcome)) {
            commit_change(change, outcome.entity, home, commands);
        }
    }
    for (std::size_t index = 0; any_doomed && index < outcomes.size(); ++index) {
        const Outcome& outcome = outcomes[index];
        if (outcome.doomed && outcome.spawned) {
            world_.index.bury(outcome.entity);
        } else if (outcome.doomed) {
            prefetch_ahead(outcomes, index);
            erase_entity(world_, outcome.entity, world_.entities.find(outcome.entity));
        }
    }
}

VARVE_INLINE void Playback::move_to(const Outcome& outcome, Row from, Row to) noexcept {
    if (outcome.column != Outcome::no_edge) {
        follow_edge({from.page->table, outcome.target, outcome.column}, outcome.entity, from, to);
    } else {
        transfer_row(from, to);
    }
}

VARVE_INLINE void Playback::commit_change(const Change& change, Entity entity, Location home,
                                          std::span<Command> commands) noexcept {
    Component& component = *change.component;
    Location at = Store::location_for(component, entity, home);
    if (!change.has) {
        if (change.had && component.set != nullptr) {
            erase_from_set(world_, *component.set, entity, at);
        }
        return;
    }
    if (!change.had && component.set != nullptr) {
        const Row row = component.set->table.next_row();
        append_to_set(*component.set, row, entity);
        at = row.location();
    }
    const Cell cell = world_.cell(component, at);
    if (component.plain && !change.had) [[likely]] {
        copy_bytes(cell.address, commands[change.source].value, component.cell_size);
        return;
    }
    if (change.source != Change::no_source) {
        void* const value = std::exchange(commands[change.source].value, nullptr);
        if (value != nullptr && change.had) {
            component.replace_value(cell.address, value);
        } else if (value != nullptr) {
            component.adopt_value(cell.address, value);
        }
        mark_written(component, *cell.segment, at.row());
    }
    if (component.marked) [[unlikely]] {
        stamp(component, added_event, *cell.segment, at.row(), change.gained ? 1 : 0,
              component.clock);
        if (change.toggle != Change::Toggle::keep) {
            set_disabled(component, *cell.segment, at.row(), change.toggle == Change::Toggle::off);
        }
    }
}

// The entities are in no order, so each one's record and then its row are fetched ahead of time.
VARVE_INLINE void Playback::prefetch_ahead(std::span<const Outcome> outcomes,
                                           std::size_t index) const noexcept {
    constexpr std::size_t distance = 6;
    if (index + 2 * distance >= outcomes.size()) {
        return;
    }
    world_.entities.prefetch(outcomes[index + 2 * distance].entity);
    const Outcome& soon = outcomes[index + distance];
    if (soon.target == nullptr && !soon.doomed) {
        return;
    }
    if (const Location home = world_.entities.find(soon.entity)) {
        prefetch_row(world_.row_at(home));
    }
}

} // namespace varve::detail

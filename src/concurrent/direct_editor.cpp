#include "concurrent/direct_editor.hpp"

#include <algorithm>

#include "concurrent/editing.hpp"
#include "type/description.hpp"

namespace varve::detail {
namespace {

constexpr auto appends_only = [](Obstacles&) {};

// Giving a type a slot changes what every reader looks at.
VARVE_INLINE bool has_slot(const WorldState& world, const TypeInfo& type) noexcept {
    return world.slot_for(type).type == &type;
}

// Whether a `put` counts as a write. One that is going to be refused does not.
bool is_write(const WorldState& world, Entity entity, const TypeInfo& type, Put mode) {
    if (!world.owns(type, entity)) {
        return mode != Put::assign;
    }
    return mode != Put::add || !enabled(world, entity, type);
}

// Null if the spawn takes more than copying bytes into a row that is ready.
VARVE_INLINE Entity try_spawn_bytes(WorldState& world, std::span<const Part> parts,
                                    const void* shape) noexcept {
    void* cells[16];
    const auto is_bytes = [](const Part& part) {
        return !part.disabled && (part.type->size == 0 || copies_bytes(*part.type, part.source));
    };
    if (parts.size() > std::size(cells) || !std::ranges::all_of(parts, is_bytes)) {
        return {};
    }
    const Entity entity = try_spawn(world, shape, cells);
    for (std::size_t index = 0; entity && index < parts.size(); ++index) {
        copy_bytes(cells[index], parts[index].source.data, parts[index].type->size);
    }
    return entity;
}

// The same for a `set`. The value may be in a row that is about to move.
VARVE_INLINE bool try_set_bytes(WorldState& world, Entity entity, const TypeInfo& type,
                                const Source& source) noexcept {
    std::byte kept[64];
    if (!has_slot(world, type) || type.size == 0 || type.size > sizeof kept ||
        !copies_bytes(type, source)) {
        return false;
    }
    copy_bytes(kept, source.data, type.size);
    void* const cell = try_set(world, *world.slot_for(type).component, entity);
    if (cell != nullptr) {
        copy_bytes(cell, kept, type.size);
    }
    return cell != nullptr;
}

} // namespace

VARVE_INLINE void DirectEditor::track_write(const TypeInfo& type) const {
    if (state_.tracks_access && type.size != 0) [[unlikely]] {
        check_overlap(state_, *state_.sole, {&type, true});
    }
}

VARVE_INLINE void DirectEditor::touch_last_of(const Table& table) noexcept {
    const Row last = table.last_row();
    state_.versions.touch(last.page->entities[last.index]);
}

// A row that leaves its table is replaced by the last one.
VARVE_INLINE void DirectEditor::touch_move(Entity entity, const TypeInfo& type) noexcept {
    const WorldState& world = state_.world;
    if (!has_slot(world, type) || is_prefab_tag(type)) [[unlikely]] {
        state_.versions.touch_all();
        return;
    }
    state_.versions.touch(entity);
    if (const Location at = world.locate(*world.slot_for(type).component, entity)) {
        touch_last_of(*world.row_at(at).page->table);
    }
}

// `Prefab` also goes to descendants, which are not listed.
void DirectEditor::note_given(std::span<const Entity> ids, const TypeInfo& type) {
    for (const Entity entity : ids) {
        state_.journal.note(entity, type);
    }
    if (is_prefab_tag(type)) {
        state_.journal.note_unseen(type);
    }
}

void DirectEditor::note_owned(std::span<const Entity> ids, const TypeInfo& type) {
    for (const Entity entity : ids) {
        if (state_.world.owns(type, entity)) {
            state_.journal.note(entity, type);
        }
    }
}

Entity DirectEditor::spawn(std::span<const Part> parts, const void* shape) {
    WorldState& world = state_.world;
    Entity entity;
    change(state_, {"spawn"}, appends_only, [&] {
        state_.touch_next_id();
        entity = try_spawn_bytes(world, parts, shape);
        if (!entity) {
            if (!std::ranges::all_of(
                    parts, [&](const Part& part) { return has_slot(world, *part.type); })) {
                state_.versions.touch_all();
            }
            entity = detail::spawn(world, parts, shape);
        }
        return 1U;
    });
    return entity;
}

void DirectEditor::spawn_batch(std::span<Entity> ids, std::span<const Part> parts) {
    change(state_, {"spawn"}, appends_only, [&] {
        state_.versions.touch_all();
        detail::spawn_batch(state_.world, ids, parts);
        return ids.size();
    });
}

bool DirectEditor::destroy(Entity entity) {
    const WorldState& world = state_.world;
    const auto look = [&](Obstacles& obstacles) { obstacles.destroy({&entity, 1}); };
    return change(state_, {"destroy", nullptr, entity}, look, [&] {
               const Location home = world.entities.find(entity);
               if (!home) {
                   return 0U;
               }
               if (world.links.in_use() && world.links.involve(link_to(entity))) {
                   state_.versions.touch_all();
               }
               state_.versions.touch(entity);
               touch_last_of(*world.row_at(home).page->table);
               for (const Component* component : world.registry.sparse()) {
                   if (component->set->view.find(entity)) {
                       touch_last_of(component->set->table);
                   }
               }
               return state_.whole.destroy(entity) ? 1U : 0U;
           }) != 0;
}

std::size_t DirectEditor::destroy_batch(std::span<const Entity> ids) {
    const auto look = [ids](Obstacles& obstacles) { obstacles.destroy(ids); };
    return change(state_, {"destroy a batch"}, look, [&] {
        state_.versions.touch_all();
        return detail::destroy_batch(state_.world, ids);
    });
}

void DirectEditor::put(Entity entity, const TypeInfo& type, const Source& source, Put mode) {
    WorldState& world = state_.world;
    const auto look = [&](Obstacles& obstacles) { obstacles.put(entity, type, mode); };
    change(state_, {mode == Put::add ? "add" : "set", &type, entity}, look, [&] {
        track_write(type);
        if (state_.journal.has_readers() && is_write(world, entity, type, mode)) [[unlikely]] {
            note_given({&entity, 1}, type);
        }
        touch_move(entity, type);
        if (mode != Put::set || !try_set_bytes(world, entity, type, source)) {
            detail::put(world, entity, type, source, mode);
        }
        return 1U;
    });
}

void DirectEditor::set_batch(std::span<const Entity> ids, const Part& part) {
    const TypeInfo& type = *part.type;
    const auto look = [&](Obstacles& obstacles) {
        for (const Entity entity : ids) {
            obstacles.put(entity, type, Put::set);
        }
    };
    change(state_, {"set a batch of", &type}, look, [&] {
        track_write(type);
        const auto is_alive = [this](Entity entity) { return state_.whole.alive(entity); };
        if (state_.journal.has_readers() && std::ranges::all_of(ids, is_alive)) {
            check_length(part, ids.size());
            note_given(ids, type);
        }
        state_.versions.touch_all();
        detail::set_batch(state_.world, ids, part);
        return ids.size();
    });
}

bool DirectEditor::remove(Entity entity, const TypeInfo& type) {
    const auto look = [&](Obstacles& obstacles) { obstacles.remove(entity, type); };
    return change(state_, {"remove", &type, entity}, look, [&] {
               if (state_.journal.has_readers()) [[unlikely]] {
                   note_owned({&entity, 1}, type);
               }
               touch_move(entity, type);
               return detail::remove(state_.world, entity, type) ? 1U : 0U;
           }) != 0;
}

std::size_t DirectEditor::remove_batch(std::span<const Entity> ids, const TypeInfo& type) {
    const auto look = [&](Obstacles& obstacles) {
        for (const Entity entity : ids) {
            obstacles.remove(entity, type);
        }
    };
    return change(state_, {"remove a batch of", &type}, look, [&] {
        if (state_.journal.has_readers()) {
            note_owned(ids, type);
        }
        state_.versions.touch_all();
        return detail::remove_batch(state_.world, ids, type);
    });
}

std::size_t DirectEditor::clear(const TypeInfo& type) {
    const auto look = [&type](Obstacles& obstacles) { obstacles.clear(type); };
    return change(state_, {"clear", &type}, look, [&] {
        if (state_.journal.has_readers()) {
            state_.journal.note_unseen(type);
        }
        state_.versions.touch_all();
        return detail::clear(state_.world, type);
    });
}

// No read without the latch looks at enabled bits.
void DirectEditor::toggle(Entity entity, const TypeInfo& type, Switch to) {
    change(state_, {"toggle", &type, entity}, appends_only, [&] {
        if (state_.journal.has_readers()) {
            note_owned({&entity, 1}, type);
        }
        to == Switch::on ? detail::toggle<Switch::on>(state_.world, entity, type)
                         : detail::toggle<Switch::off>(state_.world, entity, type);
        return 1U;
    });
}

bool DirectEditor::owns(Entity entity, const TypeInfo& type) {
    const Session session(state_, LatchMode::shared);
    return state_.world.owns(type, entity);
}

bool DirectEditor::enabled(Entity entity, const TypeInfo& type) {
    const Session session(state_, LatchMode::shared);
    return detail::enabled(state_.world, entity, type);
}

const TypeInfo& DirectEditor::origin_of(ComponentId id) {
    const Session session(state_, LatchMode::shared);
    return detail::origin_of(state_.world, id);
}

ComponentId DirectEditor::register_type(const TypeInfo& type, const ComponentOptions* options) {
    const Session session(state_, LatchMode::sole);
    const Editing editing(state_);
    state_.versions.touch_all();
    return detail::register_type(state_.world, type, options);
}

void DirectEditor::attach_batch(std::span<const Entity> children, Entity parent) {
    const auto look = [&](Obstacles& obstacles) {
        for (const Entity child : children) {
            obstacles.attach(child, parent);
        }
    };
    change(state_, {"attach a child to", nullptr, parent}, look, [&] {
        if (state_.journal.has_readers()) {
            note_given(children, Journal::parent_link);
        }
        if (state_.world.has(type_info<Prefab>, parent)) {
            state_.note_unseen_writes();
            state_.versions.touch_all();
        }
        state_.whole.hierarchy().attach_batch(children, parent);
        return children.size();
    });
}

std::size_t DirectEditor::detach_batch(std::span<const Entity> children) {
    Hierarchy hierarchy = state_.whole.hierarchy();
    return change(state_, {"detach"}, appends_only, [&] {
        if (state_.journal.has_readers()) {
            for (const Entity child : children) {
                if (hierarchy.parent(child)) {
                    state_.journal.note(child, Journal::parent_link);
                }
            }
        }
        return hierarchy.detach_batch(children);
    });
}

std::size_t DirectEditor::apply(CommandBuffer& buffer) {
    buffer.check_idle();
    if (buffer.commands.empty()) {
        return 0;
    }
    const auto look = [&buffer](Obstacles& obstacles) { obstacles.commands(buffer); };
    return change(state_, {"apply commands"}, look, [&] {
        if (state_.tracks_access || state_.journal.has_readers()) {
            note_commands(buffer);
        }
        state_.versions.touch_all();
        return state_.world.playback.apply(buffer);
    });
}

void DirectEditor::note_commands(const CommandBuffer& buffer) {
    Journal& journal = state_.journal;
    for (const Command& command : buffer.commands) {
        const Entity entity = command.entity;
        if (command.op == Op::clear || has_link_arguments(command.op) ||
            (command.type != nullptr && is_prefab_tag(*command.type))) {
            journal.note_all_unseen();
        }
        if (!state_.world.entities.find(entity)) {
            continue;
        }
        if (gives_component(command.op)) {
            if (is_write(state_.world, entity, *command.type,
                         command.op == Op::set ? Put::set : Put::add)) {
                track_write(*command.type);
                journal.note(entity, *command.type);
            }
        } else if (command.op >= Op::remove && command.op <= Op::disable) {
            note_owned({&entity, 1}, *command.type);
        } else if (command.op >= Op::attach && command.op <= Op::detach) {
            journal.note(entity, Journal::parent_link);
        }
    }
}

std::size_t SharedState::apply(CommandBuffer& buffer) {
    return editor.apply(buffer);
}

} // namespace varve::detail

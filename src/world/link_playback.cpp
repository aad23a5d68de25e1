#include "world/link_playback.hpp"

#include <algorithm>

#include "type/staging.hpp"
#include "world/state.hpp"

namespace varve::detail {
namespace {

bool would_replace(const Relation& relation, Entity source, Entity target) noexcept {
    if (!relation.options.exclusive) {
        return relation.find(link_to(source), link_to(target)) != 0;
    }
    return relation.first(link_to(source), source_side) != 0 ||
           (relation.options.symmetric && relation.first(link_to(target), source_side) != 0);
}

} // namespace

LinkPlayback::LinkPlayback(QueryHost& world) noexcept
    : world_(static_cast<WorldState&>(world)),
      implied_(&world.allocator.scratch),
      entities_(&world.allocator.scratch),
      prefabs_(world.allocator.scratch),
      doomed_(world.allocator.scratch) {}

std::size_t LinkPlayback::run(CommandBuffer& buffer) {
    std::size_t skipped = 0;
    cascades_ = false;
    if (buffer.has_links || world_.links.in_use()) {
        implied_.clear();
        prefabs_.clear();
        doomed_.clear();
        prefabs_cleared_ = false;
        orphan_ = {};
        for (position_ = 0; position_ < buffer.commands.size(); ++position_) {
            Command& command = buffer.commands[position_];
            if (command.op == Op::inherit) {
                begin_inheriting(std::span(buffer.commands).subspan(position_));
            } else if (command.voided) {
                continue;
            } else if (has_link_arguments(command.op)) {
                skipped += play(command) ? 0U : 1U;
            } else if (command.op == Op::spawn && buffer.has_links) {
                world_.editor.expect(command.entity);
            } else if (command.type != nullptr || buffer.has_links) {
                note(command);
            }
        }
        insert_implied(buffer);
    }
    if (world_.links.in_use() || world_.observers.watch_losses()) {
        add_cascade(buffer);
    }
    return skipped;
}

void LinkPlayback::release() noexcept {
    release_memory(implied_);
    release_memory(entities_);
    prefabs_.release();
    doomed_.release();
}

// False if it was aimed at the dead.
bool LinkPlayback::play(Command& command) {
    LinkEditor& editor = world_.editor;
    const Entity entity = command.entity;
    if (command.op != Op::clear_pairs && !editor.knows(entity)) {
        return false;
    }
    switch (command.op) {
    case Op::attach:
    case Op::attach_before:
    case Op::detach:
        return play_move(command);
    case Op::attach_part:
        attach_part(command);
        return true;
    case Op::reorder:
        reorder(entity, link_arguments(command).order);
        return true;
    case Op::rename:
        if (entity == orphan_) {
            return true;
        }
        vacate_name(world_.links.node(link_to(entity)).parent, link_arguments(command).name,
                    entity);
        editor.rename(entity, link_arguments(command).name);
        return true;
    case Op::disable_subtree:
    case Op::enable_subtree:
        for (Link at = link_to(entity); at != 0;
             at = next_in_subtree(world_.links.tree, link_to(entity), at)) {
            imply(command.op == Op::disable_subtree ? Op::set : Op::remove, editor.entity_at(at),
                  type_info<Disabled>);
        }
        return true;
    default:
        return play_pair(command);
    }
}

// The ids of parts that are not needed after all must still die.
void LinkPlayback::begin_inheriting(std::span<Command> commands) {
    const Entity entity = commands.front().entity;
    const LinkArguments& arguments = link_arguments(commands.front());
    const Relation* const is_a = world_.links.is_a();
    const bool repeated = is_a != nullptr && world_.editor.knows(entity) &&
                          world_.editor.knows(arguments.other) &&
                          is_a->find(link_to(entity), link_to(arguments.other)) != 0;
    for (Command& command : commands.subspan(1, arguments.group)) {
        command.voided = repeated && command.op != Op::spawn;
        if (repeated && command.op == Op::spawn) {
            implied_.push_back({position_ + arguments.group,
                                {.entity = command.entity, .op = Op::destroy, .implied = true}});
        }
    }
}

bool LinkPlayback::play_move(const Command& command) {
    LinkEditor& editor = world_.editor;
    const Entity child = command.entity;
    const Entity other = link_arguments(command).other;
    if (command.op != Op::detach && !editor.knows(other)) {
        return false;
    }
    const Link parent =
        command.op == Op::attach_before ? world_.links.node(link_to(other)).parent : link_to(other);
    vacate_name(parent, world_.links.name(link_to(child)), child);
    if (command.op == Op::attach || command.op == Op::attach_part) {
        editor.attach(child, other);
    } else if (command.op == Op::attach_before) {
        editor.attach_before(child, other);
    } else {
        editor.detach(child);
    }
    if (parent != 0 && is_prefab(editor.entity_at(parent))) {
        tag_as_prefab(child);
    }
    return true;
}

void LinkPlayback::attach_part(const Command& command) {
    if (!play_move(command)) {
        orphan_ = command.entity;
        implied_.push_back({position_, {.entity = orphan_, .op = Op::destroy, .implied = true}});
    }
}

bool LinkPlayback::play_pair(Command& command) {
    LinkEditor& editor = world_.editor;
    LinkArguments& arguments = link_arguments(command);
    const bool adds = command.op < Op::remove_pair;
    if (command.op <= Op::remove_pair && !editor.knows(arguments.other)) {
        return false;
    }
    if (adds) {
        Relation& relation = world_.links.relation(world_.registry.get(*command.type));
        if (command.op != Op::supply_pair ||
            !would_replace(relation, command.entity, arguments.other)) {
            editor.relate(relation, command.entity, arguments.other, arguments.value,
                          command.op == Op::add_pair ? Put::add : Put::set);
        }
        return true;
    }
    const Component* const component = world_.registry.find(*command.type);
    Relation* const relation = component != nullptr ? component->relation : nullptr;
    if (relation == nullptr) {
        return true;
    }
    if (command.op == Op::remove_pair) {
        editor.unrelate(*relation, command.entity, arguments.other);
    } else if (command.op == Op::clear_pairs) {
        editor.unrelate_all(*relation);
    } else {
        editor.unrelate_all(*relation, link_to(command.entity),
                            command.op == Op::remove_targets ? source_side : target_side);
    }
    return true;
}

// For a command that is not on links, but may have a bearing on them.
void LinkPlayback::note(Command& command) {
    const bool adds = command.op == Op::add || is_supply(command.op);
    if (command.op == Op::destroy && world_.editor.knows(command.entity)) {
        doomed_.assign(command.entity.bits(), true);
    } else if (command.type != nullptr && is_prefab_tag(*command.type)) {
        if (command.op == Op::clear) {
            prefabs_.clear();
            prefabs_cleared_ = true;
        } else if (command.op == Op::remove && command.entity) {
            prefabs_.assign(command.entity.bits(), false);
        } else if ((adds || command.op == Op::set) && world_.editor.knows(command.entity)) {
            tag_as_prefab(command.entity);
        }
    } else if (adds && world_.links.is_a() != nullptr) {
        start_from_shared_value(command);
    }
}

// The list may name children that are dead, and may leave out those that are doomed.
void LinkPlayback::reorder(Entity parent, std::span<const Entity> order) {
    entities_.assign(order.begin(), order.end());
    const auto is_doomed = [this](Entity child) { return doomed_.find(child.bits()) != nullptr; };
    std::erase_if(entities_,
                  [&](Entity child) { return !world_.editor.knows(child) || is_doomed(child); });
    for (Link at = world_.links.node(link_to(parent)).children.first; at != 0 && !doomed_.empty();
         at = world_.links.node(at).next) {
        if (const Entity child = world_.editor.entity_at(at); is_doomed(child)) {
            entities_.push_back(child);
        }
    }
    world_.editor.reorder(parent, entities_);
}

void LinkPlayback::vacate_name(Link parent, std::string_view name, Entity claimant) {
    if (!doomed_.empty() && !name.empty()) {
        const Entity holder = world_.editor.entity_at(world_.links.find_child(parent, name));
        if (holder && holder != claimant && doomed_.find(holder.bits()) != nullptr) {
            world_.editor.rename(holder, {});
        }
    }
}

// An entity that sees a shared value already has one, so `add` and `update` must keep it.
void LinkPlayback::start_from_shared_value(Command& command) {
    const Component* const component = world_.registry.find(*command.type);
    if (component == nullptr || component->on_instantiate != OnInstantiate::share ||
        component->is_tag() || !world_.editor.knows(command.entity)) {
        return;
    }
    const TypeInfo& type = component->type;
    const Entity sharer = world_.links.sharer(*component, link_to(command.entity));
    const void* const shared = world_.read(*component, sharer);
    if (is_supply(command.op)) {
        const bool disabled = presence_of(world_, *component, sharer) == Presence::disabled;
        command.op = disabled ? Op::supply_disabled : Op::supply;
    }
    if (shared != nullptr && (type.copyable || !world_.owns(type, command.entity))) {
        Staging copy(world_.allocator.scratch, type, 1);
        copy.fill(source_for(type, shared));
        replace(type, command.value, copy.take());
    }
}

bool LinkPlayback::is_prefab(Entity entity) const {
    const bool* const changed = prefabs_.find(entity.bits());
    return changed != nullptr ? *changed
                              : !prefabs_cleared_ && world_.owns(type_info<Prefab>, entity);
}

void LinkPlayback::tag_as_prefab(Entity root) {
    for (Link at = is_prefab(root) ? 0 : link_to(root); at != 0;
         at = next_in_subtree(world_.links.tree, link_to(root), at)) {
        if (const Entity entity = world_.editor.entity_at(at); !is_prefab(entity)) {
            prefabs_.assign(entity.bits(), true);
            imply(Op::add, entity, type_info<Prefab>);
        }
    }
}

void LinkPlayback::imply(Op op, Entity entity, const TypeInfo& type) {
    implied_.push_back({position_, {.entity = entity, .type = &type, .op = op, .implied = true}});
}

void LinkPlayback::insert_implied(CommandBuffer& buffer) {
    Vector<Command>& commands = buffer.commands;
    std::size_t from = commands.size();
    commands.resize(from + implied_.size());
    for (std::size_t to = commands.size(); !implied_.empty(); implied_.pop_back()) {
        while (from > implied_.back().after + 1) {
            commands[--to] = commands[--from];
        }
        commands[--to] = implied_.back().command;
    }
}

void LinkPlayback::add_cascade(CommandBuffer& buffer) {
    Cascade& cascade = world_.cascade;
    for (std::size_t index = 0, count = buffer.commands.size(); index < count; ++index) {
        const Entity root = buffer.commands[index].entity;
        if (buffer.commands[index].op != Op::destroy || !world_.editor.knows(root)) {
            continue;
        }
        if (!std::exchange(cascades_, true)) {
            cascade.begin();
        }
        const std::size_t first = cascade.doomed().size();
        cascade.add(root);
        for (const Entity entity : cascade.doomed().subspan(first)) {
            if (entity != root) {
                buffer.commands.push_back({.entity = entity, .op = Op::destroy, .implied = true});
            }
        }
    }
    if (cascades_) {
        cascade.finish();
    }
}

} // namespace varve::detail

#include "model/recorded.hpp"

#include <algorithm>
#include <utility>

#include "model/links.hpp"

namespace varve::model {
namespace {

// False if the effect is skipped.
bool play_link(Model& model, const Effect& effect) {
    const bool alive = std::ranges::all_of(effect.needs, [&](Entity id) { return model.find(id); });
    if (alive) {
        effect.make(model);
    }
    return alive;
}

// The first value that one of the entity's bases, or theirs, had before the buffer.
std::optional<Value> old_shared_value(const Model& model, Entity entity, Kind kind,
                                      const Model& before) {
    for (const Entity base : ends(model, entity, is_a, Way::targets)) {
        if (const Being* const was = before.find(base); was != nullptr && was->values[kind]) {
            return was->values[kind];
        }
        if (const std::optional<Value> value = old_shared_value(model, base, kind, before)) {
            return value;
        }
    }
    return {};
}

void add(Model& model, Entity entity, Kind kind, const Model& before) {
    const bool overrides = kind == model.rules.shared && model.find(entity, kind) == nullptr;
    model.add(entity, kind);
    if (overrides) {
        model.find(entity, kind)->number =
            old_shared_value(model, entity, kind, before).value_or(Value{}).number;
    }
}

// False if the command is skipped. Destruction is left to the caller.
bool play_one(Model& model, const Recorded& command, const Model& before) {
    const Entity entity = command.entity;
    if (command.verb != Verb::spawn && command.verb != Verb::clear && !model.find(entity)) {
        return false;
    }
    Value* const value = model.find(entity, command.kind);
    switch (command.verb) {
    case Verb::spawn:
        model.spawn(entity, command.parts);
        break;
    case Verb::set:
        model.set(entity, command.kind, command.number);
        break;
    case Verb::add:
        add(model, entity, command.kind, before);
        break;
    case Verb::update:
        if (value == nullptr) {
            add(model, entity, command.kind, before);
            if (command.kind == model.rules.shared) {
                model.find(entity, command.kind)->enabled =
                    old_shared_value(model, entity, command.kind, before).value_or(Value{}).enabled;
            }
        }
        model.assign(entity, command.kind,
                     model.find(entity, command.kind)->number + command.number);
        break;
    case Verb::remove:
        model.remove(entity, command.kind);
        break;
    case Verb::enable:
    case Verb::disable:
        if (value == nullptr) {
            return false;
        }
        value->enabled = command.verb == Verb::enable;
        break;
    case Verb::clear:
        model.clear(command.kind);
        break;
    case Verb::destroy:
        model.condemned.insert(entity);
        break;
    default:
        break;
    }
    return true;
}

} // namespace

std::vector<Entity> Recorded::newcomers() const {
    std::vector<Entity> ids(verb == Verb::spawn ? 1 : 0, entity);
    for (const Copies::Piece& piece : copies.pieces) {
        if (piece.is_new) {
            ids.push_back(piece.id);
        }
    }
    return ids;
}

Skipped play(Model& model, std::span<const Recorded> list, const Model& before) {
    Skipped skipped;
    for (const Recorded& command : list) {
        const bool played = command.verb == Verb::link   ? play_link(model, command.effect)
                            : command.verb == Verb::copy ? make_copies(model, command.copies)
                                                         : play_one(model, command, before);
        skipped.count += played ? 0 : 1;
        skipped.or_more = skipped.or_more || (!played && command.verb == Verb::copy);
    }
    const std::set<Entity> condemned = std::exchange(model.condemned, {});
    model.destroy(std::vector(condemned.begin(), condemned.end()));
    return skipped;
}

} // namespace varve::model

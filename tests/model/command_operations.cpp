// Recording, applying and dropping command buffers.
#include <algorithm>
#include <memory>

#include "model/buffers.hpp"
#include "model/operation.hpp"
#include "model/recorded.hpp"
#include "model/spawning.hpp"
#include "model/verbs.hpp"

namespace varve::model {
namespace {

struct Buffer {
    std::shared_ptr<Commands> commands;
    std::vector<Recorded> list;
};

using Buffers = std::array<Buffer, 2>;

Buffer& pick_buffer(Trial& trial, Dice& dice) {
    const std::size_t index = dice.one_in(4) ? 1 : 0;
    Buffer& buffer = trial.state<Buffers>()[index];
    if (!buffer.commands) {
        buffer.commands = std::make_shared<Commands>(trial.world);
    }
    trial.note("  buffer", index);
    return buffer;
}

// Records one call, in the buffer and in its model.
class Recording {
public:
    Recording(Trial& trial, Dice& dice, Buffer& buffer)
        : trial_(trial),
          dice_(dice),
          list_(buffer.list),
          commands_(*buffer.commands),
          verbs_(trial, commands_) {}

    void any() {
        const std::size_t roll = dice_.below(trial_.setup.linked ? 36 : 20);
        if (roll >= 33) {
            copy();
        } else if (roll >= 20) {
            link(roll < 26 ? pick_hierarchy_call : roll < 28 ? pick_name_call : pick_pair_call);
        } else if (roll < 3) {
            keep(spawn_one(trial_, dice_, commands_));
        } else if (roll < 4) {
            spawn_initialised();
        } else if (roll < 5) {
            for (Newcomer& newcomer : spawn_many(trial_, dice_, commands_)) {
                keep(std::move(newcomer));
            }
        } else if (roll < 7) {
            batch();
        } else {
            single();
        }
    }

private:
    void keep(Newcomer newcomer) {
        list_.push_back(
            {.verb = Verb::spawn, .entity = newcomer.id, .parts = std::move(newcomer.parts)});
    }

    void spawn_initialised() {
        std::vector<ComponentId> ids;
        std::vector<Part> parts;
        for (const Kind kind : pick_kinds(dice_)) {
            ids.push_back(trial_.id(kind));
            parts.push_back({kind, dice_.number()});
        }
        const Entity id = commands_.spawn(ids, [parts](Entity, std::span<void* const> values) {
            for (std::size_t i = 0; i < parts.size(); ++i) {
                REQUIRE(read_number(parts[i].kind, values[i]) == 0);
                write_number(parts[i].kind, values[i], parts[i].number);
            }
        });
        trial_.note("  spawned", id, "with an initialiser");
        trial_.issue({&id, 1});
        keep({id, parts});
    }

    // Folding shows only where commands meet, so most aim where an earlier one did.
    std::pair<Entity, Route> pick_target() {
        if (list_.empty() || dice_.one_in(3)) {
            const Entity entity = trial_.pick_id(dice_);
            return {entity, trial_.pick_route(dice_, dice_.one_in(2) ? entity : Entity{})};
        }
        const Recorded& earlier = dice_.one_in(2) ? list_.back() : dice_.among(list_);
        return {
            earlier.entity,
            pick_route(dice_, dice_.one_in(3) ? trial_.pick_kind_or_shared(dice_) : earlier.kind)};
    }

    Entity pick_for_link() {
        return dice_.one_in(2) ? pick_target().first : trial_.pick_linked(dice_);
    }

    void link(decltype(pick_pair_call)* pick_call) {
        const LinkCall picked = pick_call(trial_, dice_, [this] { return pick_for_link(); });
        picked.record(commands_);
        for (const Effect& effect : picked.effects) {
            const Entity entity = effect.needs.empty() ? Entity{} : dice_.among(effect.needs);
            list_.push_back({.verb = Verb::link, .entity = entity, .effect = effect});
        }
    }

    void copy() {
        const Entity heir = dice_.one_in(3) ? pick_for_link() : Entity{};
        const Model& model = trial_.model;
        const auto newest = model.newest.find(heir.index());
        const bool alive_or_held = newest != model.newest.end() && newest->second == heir &&
                                   !model.free_slots.contains(heir.index());
        Copies copies = record_copies(trial_, dice_, commands_, alive_or_held ? heir : Entity{});
        if (!copies.pieces.empty()) {
            const Entity entity = dice_.among(copies.pieces).id;
            list_.push_back({.verb = Verb::copy, .entity = entity, .copies = std::move(copies)});
        }
    }

    void single() {
        using enum Verb;
        static constexpr std::array verbs{set,    set,    set,     add,     add,    update,
                                          update, update, remove,  remove,  remove, enable,
                                          enable, clear,  destroy, disable, disable};
        static constexpr std::array names{"spawn",  "destroy", "set",     "add",  "update",
                                          "remove", "enable",  "disable", "clear"};
        const auto [entity, route] = pick_target();
        Verb verb = dice_.among(verbs);
        if ((verb == update && is_tag(route.kind)) || (verb == clear && !dice_.one_in(3))) {
            verb = add;
        }
        const int number = dice_.number();
        trial_.note(" ", names[static_cast<std::size_t>(verb)], entity, route);
        call(verb, entity, route, number);
        list_.push_back({verb, entity, route.kind, number});
    }

    void call(Verb verb, Entity entity, Route route, int number) {
        switch (verb) {
        case Verb::set:
            return verbs_.set(dice_, entity, route, number);
        case Verb::add:
            return verbs_.add(entity, route);
        case Verb::update:
            return increase(entity, route, number);
        case Verb::remove:
            return verbs_.remove(entity, route);
        case Verb::enable:
            return verbs_.enable(entity, route);
        case Verb::disable:
            return verbs_.disable(entity, route);
        case Verb::clear:
            return verbs_.clear(route);
        default:
            return commands_.destroy(entity);
        }
    }

    void increase(Entity entity, Route route, int amount) {
        // The capture shows whether closures are moved and destroyed properly.
        const auto change = [kind = route.kind, by = Text(amount)](void* value) {
            write_number(kind, value, read_number(kind, value) + by.number());
        };
        if (route.by_id) {
            commands_.update(entity, trial_.id(route.kind), change);
            return;
        }
        with_type(route.kind, [&]<class T>(Type<T>) {
            if constexpr (!std::is_empty_v<T>) {
                commands_.update<T>(entity, [change](T& value) { change(&value); });
            }
        });
    }

    void batch() {
        const Route route = pick_target().second;
        std::vector<Entity> ids = trial_.pick_batch(dice_);
        ids.push_back(pick_target().first);
        ids.resize(affordable(route.kind, ids.size()));
        int number = dice_.number();
        const int step = dice_.one_in(3) ? 0 : 1;

        Verb verb = Verb::set;
        if (dice_.one_in(2)) {
            trial_.note("  set_batch", ids.size(), route);
            verbs_.set_batch(ids, route, number, step);
        } else if (dice_.one_in(3)) {
            trial_.note("  destroy_batch", ids.size());
            verb = Verb::destroy;
            commands_.destroy_batch(ids);
        } else {
            trial_.note("  remove_batch", ids.size(), route);
            verb = Verb::remove;
            verbs_.remove_batch(ids, route);
        }
        for (const Entity id : ids) {
            list_.push_back({verb, id, route.kind, number});
            number += step;
        }
    }

    Trial& trial_;
    Dice& dice_;
    std::vector<Recorded>& list_;
    Commands& commands_;
    Verbs<Commands> verbs_;
};

void record_into(Trial& trial, Dice& dice, Buffer& buffer) {
    Recording recording(trial, dice, buffer);
    for (std::size_t left = 1 + dice.below(8); left > 0; --left) {
        recording.any();
    }
}

void record(Trial& trial, Dice& dice) {
    record_into(trial, dice, pick_buffer(trial, dice));
}

void forget(Trial& trial, Buffer& buffer) {
    for (const Recorded& command : buffer.list) {
        for (const Entity id : command.newcomers()) {
            trial.model.release(id);
        }
    }
    buffer.list.clear();
}

void discard(Trial& trial, Buffer& buffer) {
    trial.note("  discard a buffer");
    buffer.commands->discard();
    forget(trial, buffer);
}

void apply(Trial& trial, Dice& dice) {
    Buffer& buffer = pick_buffer(trial, dice);
    if (dice.one_in(2)) {
        record_into(trial, dice, buffer);
    }
    Skipped expected;
    ApplyReport report;
    if (trial.foresee([&](Model& model) { expected = play(model, buffer.list, trial.model); },
                      [&] { report = buffer.commands->apply(); })) {
        buffer.list.clear();
        REQUIRE(expected.or_more ? report.skipped >= expected.count
                                 : report.skipped == expected.count,
                report.skipped, expected.count);
    } else if (!dice.one_in(3)) {
        discard(trial, buffer);
    }
}

void drop(Trial& trial, Dice& dice) {
    Buffer& buffer = pick_buffer(trial, dice);
    dice.one_in(2) ? buffer.commands->discard() : buffer.commands.reset();
    forget(trial, buffer);
}

void compare_buffers(Trial& trial) {
    for (const Buffer& buffer : trial.state<Buffers>()) {
        REQUIRE(!buffer.commands || buffer.commands->empty() == buffer.list.empty());
        for (const Recorded& command : buffer.list) {
            REQUIRE(command.verb != Verb::spawn || !trial.world.alive(command.entity));
        }
    }
}

const Operations command_operations{
    {"record", 10, InLoop::succeeds, record},
    {"apply", 14, InLoop::may_refuse, apply},
    {"drop a buffer", 2, InLoop::succeeds, drop},
};

const Comparison command_comparison(compare_buffers);

} // namespace

bool has_waiting_commands(Trial& trial) {
    return std::ranges::any_of(trial.state<Buffers>(),
                               [](const Buffer& buffer) { return !buffer.list.empty(); });
}

void discard_commands(Trial& trial) {
    for (Buffer& buffer : trial.state<Buffers>()) {
        if (!buffer.list.empty()) {
            discard(trial, buffer);
        }
    }
}

} // namespace varve::model

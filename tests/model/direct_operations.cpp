// World's verbs for one entity, and for the world as a whole.
#include "model/operation.hpp"
#include "model/spawning.hpp"
#include "model/verbs.hpp"

namespace varve::model {
namespace {

struct Target {
    Entity entity;
    Route route;
};

Target pick_owned(Trial& trial, Dice& dice) {
    const Entity entity = trial.pick_id(dice);
    const Route route = trial.pick_route(dice, entity);
    trial.note(" ", entity, route);
    return {entity, route};
}

Target pick_any(Trial& trial, Dice& dice) {
    const Entity entity = trial.pick_id(dice);
    const Route route = pick_route(dice, trial.pick_kind_or_shared(dice));
    trial.note(" ", entity, route);
    return {entity, route};
}

void spawn(Trial& trial, Dice& dice) {
    const Newcomer newcomer = spawn_one(trial, dice, trial.world);
    trial.model.spawn(newcomer.id, newcomer.parts);
}

// The arguments point into the world that the call changes.
void spawn_copy(Trial& trial, Dice& dice) {
    const Entity original = trial.pick_live(dice);
    std::vector<ComponentValue> values;
    std::vector<Part> parts;
    for (const Kind kind : all_kinds) {
        if (const Value* value = trial.model.find(original, kind); value && kind != unique) {
            values.push_back({trial.id(kind), trial.world.try_get(original, trial.id(kind))});
            parts.push_back({kind, value->number});
        }
    }
    trial.note(" ", original);
    const Entity copy = trial.world.spawn(values);
    trial.issue({&copy, 1});
    trial.model.spawn(copy, parts);
}

void destroy(Trial& trial, Dice& dice) {
    const Entity entity = trial.setup.linked ? trial.pick_linked(dice) : trial.pick_id(dice);
    trial.note(" ", entity);
    bool alive = false;
    trial.foresee([&](Model& model) { alive = model.destroy({&entity, 1}) != 0; },
                  [&] { REQUIRE(trial.world.destroy(entity) == alive); });
}

void set(Trial& trial, Dice& dice) {
    const Target at = pick_any(trial, dice);
    const int number = dice.number();
    if (attempt(trial.model.error_without(at.entity),
                [&] { direct(trial).set(dice, at.entity, at.route, number); })) {
        trial.model.set(at.entity, at.route.kind, number);
    }
}

void set_copy(Trial& trial, Dice& dice) {
    const Target from = pick_owned(trial, dice);
    const Kind kind = from.route.kind;
    const Value* const value = trial.model.find(from.entity, kind);
    if (value == nullptr || kind == unique) {
        return;
    }
    const Entity to = dice.one_in(4) ? from.entity : trial.pick_live(dice);
    trial.note("  to", to);
    trial.world.set(to, trial.id(kind), trial.world.try_get(from.entity, trial.id(kind)));
    trial.model.set(to, kind, value->number);
}

void add(Trial& trial, Dice& dice) {
    const Target at = pick_any(trial, dice);
    if (attempt(trial.model.error_without(at.entity),
                [&] { direct(trial).add(at.entity, at.route); })) {
        trial.model.add(at.entity, at.route.kind);
    }
}

void assign(Trial& trial, Dice& dice) {
    const Target at = pick_owned(trial, dice);
    const Kind kind = at.route.kind;
    const int number = dice.number();
    const auto call = [&] {
        if (copies_by_id(at.route)) {
            trial.world.assign(at.entity, trial.id(kind), make_values(kind, number).get());
        } else {
            with_type(kind,
                      [&]<class T>(Type<T>) { trial.world.assign(at.entity, make<T>(number)); });
        }
    };
    if (attempt(trial.model.error_without(at.entity, kind), call)) {
        trial.model.assign(at.entity, kind, number);
    }
}

void get_mut(Trial& trial, Dice& dice) {
    const Target at = pick_owned(trial, dice);
    const Kind kind = at.route.kind;
    void* value = nullptr;
    const auto call = [&] {
        value = at.route.by_id ? trial.world.get_mut(at.entity, trial.id(kind))
                               : with_type(kind, [&]<class T>(Type<T>) -> void* {
                                     return &trial.world.get_mut<T>(at.entity);
                                 });
    };
    if (attempt(trial.model.error_without(at.entity, kind), call)) {
        const int number = dice.number();
        write_number(kind, value, number);
        trial.model.write(at.entity, kind, number);
    } else {
        REQUIRE(trial.world.try_get_mut(at.entity, trial.id(kind)) == nullptr);
    }
}

void remove(Trial& trial, Dice& dice) {
    const auto [entity, route] = pick_owned(trial, dice);
    const bool removed = direct(trial).remove(entity, route) != 0;
    REQUIRE(removed == trial.model.remove(entity, route.kind));
}

void toggle(Trial& trial, Dice& dice) {
    const Target at = pick_owned(trial, dice);
    const bool on = dice.one_in(3);
    const auto call = [&] {
        on ? direct(trial).enable(at.entity, at.route) : direct(trial).disable(at.entity, at.route);
    };
    if (attempt(trial.model.error_without(at.entity, at.route.kind), call)) {
        trial.model.find(at.entity, at.route.kind)->enabled = on;
    }
}

// Turns whole blocks of enabled bits off and on.
void toggle_many(Trial& trial, Dice& dice) {
    const Route route = trial.pick_route(dice, trial.pick_live(dice));
    const bool on = dice.one_in(2);
    trial.note(" ", route, on ? "on" : "off");
    for (const Entity entity : trial.pick_live_batch(dice)) {
        if (Value* const value = trial.model.find(entity, route.kind)) {
            on ? direct(trial).enable(entity, route) : direct(trial).disable(entity, route);
            value->enabled = on;
        }
    }
}

void clear(Trial& trial, Dice& dice) {
    const Route route = pick_route(dice, pick_kind(dice));
    trial.note(" ", route);
    const std::size_t removed = direct(trial).clear(route);
    REQUIRE(removed == trial.model.clear(route.kind));
}

void shrink(Trial& trial, Dice& /*dice*/) {
    const auto error = trial.focus ? std::optional(Errc::iterating) : std::nullopt;
    attempt(error, [&] { trial.world.shrink(); });
}

void move_world(Trial& trial, Dice& /*dice*/) {
    World moved(std::move(trial.world));
    trial.world = std::move(moved);
}

void change_resource(Trial& trial, Dice& dice) {
    const Route route = pick_route(dice, pick_kind(dice));
    const Kind kind = route.kind;
    const int number = is_tag(kind) ? 0 : dice.number();
    std::optional<int>& expected = trial.model.resources[kind];
    trial.note(" ", route);
    if (dice.one_in(3)) {
        REQUIRE(trial.world.remove_resource(trial.id(kind)) == expected.has_value());
        expected.reset();
        return;
    }
    if (copies_by_id(route)) {
        trial.world.set_resource(trial.id(kind), make_values(kind, number).get());
    } else {
        with_type(kind, [&]<class T>(Type<T>) { trial.world.set_resource(make<T>(number)); });
    }
    expected = number;
}

const Operations direct_operations{
    {"spawn", 12, InLoop::succeeds, spawn},
    {"spawn a copy", 3, InLoop::succeeds, spawn_copy},
    {"destroy", 6, InLoop::may_refuse, destroy},
    {"set", 12, InLoop::may_refuse, set},
    {"set a copy", 3, InLoop::may_refuse, set_copy},
    {"add", 6, InLoop::may_refuse, add},
    {"assign", 4, InLoop::succeeds, assign},
    {"get_mut", 4, InLoop::succeeds, get_mut},
    {"remove", 8, InLoop::may_refuse, remove},
    {"toggle", 6, InLoop::succeeds, toggle},
    {"toggle many", 3, InLoop::succeeds, toggle_many},
    {"clear", 1, InLoop::may_refuse, clear},
    {"shrink", 3, InLoop::succeeds, shrink},
    {"move the world", 1, InLoop::not_tried, move_world},
    {"change a resource", 2, InLoop::succeeds, change_resource},
};

} // namespace
} // namespace varve::model

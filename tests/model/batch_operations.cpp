// World's verbs for many entities at once.
#include <algorithm>

#include "model/operation.hpp"
#include "model/spawning.hpp"
#include "model/verbs.hpp"

namespace varve::model {
namespace {

std::optional<Errc> error_if_any_dead(Model& model, std::span<const Entity> ids) {
    const bool all_alive = std::ranges::all_of(ids, [&](Entity id) { return model.find(id); });
    return all_alive ? std::nullopt : std::optional(Errc::dead_entity);
}

void set_each(Model& model, std::span<const Entity> ids, Kind kind, int first, int step) {
    for (const Entity id : ids) {
        model.set(id, kind, first);
        first += step;
    }
}

void spawn_batch(Trial& trial, Dice& dice) {
    for (const Newcomer& newcomer : spawn_many(trial, dice, trial.world)) {
        trial.model.spawn(newcomer.id, newcomer.parts);
    }
}

void allocate(Trial& trial, Dice& dice) {
    std::vector<Entity> ids(std::min<std::size_t>(trial.pick_size(dice), 150));
    trial.note(" ", ids.size());
    const Rows<Unit> rows = trial.world.allocate<Unit>(ids);
    trial.issue(ids);
    for (const Entity id : ids) {
        trial.model.spawn(id, std::array<Part, 3>{{{flag}, {plain, 0, false}, {text, 0, false}}});
    }

    const int first = dice.number();
    if (dice.one_in(2)) {
        const auto values = make_values(plain, first, ids.size());
        rows.write(std::span(static_cast<Plain*>(values.get()), ids.size()));
        set_each(trial.model, ids, plain, first, 1);
    }
    const std::size_t offset = dice.below(ids.size() + 1);
    const std::size_t count = dice.below(ids.size() - offset + 1);
    const auto values = make_values(text, first, count);
    rows.write(std::span(static_cast<Text*>(values.get()), count), offset);
    set_each(trial.model, std::span(ids).subspan(offset, count), text, first, 1);
}

void set_batch(Trial& trial, Dice& dice) {
    const Route route = pick_route(dice, pick_kind(dice));
    std::vector<Entity> ids = dice.one_in(4) ? trial.pick_batch(dice) : trial.pick_live_batch(dice);
    ids.resize(affordable(route.kind, ids.size()));
    const int first = dice.number();
    const int step = dice.one_in(3) ? 0 : 1;
    trial.note(" ", ids.size(), route);
    if (attempt(error_if_any_dead(trial.model, ids),
                [&] { direct(trial).set_batch(ids, route, first, step); })) {
        set_each(trial.model, ids, route.kind, first, step);
    }
}

void set_generated(Trial& trial, Dice& dice) {
    const std::vector<Entity> ids =
        dice.one_in(4) ? trial.pick_batch(dice) : trial.pick_live_batch(dice);
    const int first = dice.number();
    trial.note(" ", ids.size());
    auto next = [&, i = std::size_t{0}]() mutable -> std::optional<std::pair<Entity, Unique>> {
        if (i == ids.size()) {
            return std::nullopt;
        }
        const int number = first + static_cast<int>(i);
        return std::pair(ids[i++], Unique(number));
    };
    if (attempt(error_if_any_dead(trial.model, ids), [&] { trial.world.set_batch(next); })) {
        set_each(trial.model, ids, unique, first, 1);
    }
}

void remove_batch(Trial& trial, Dice& dice) {
    const std::vector<Entity> ids = trial.pick_batch(dice);
    const Route route = trial.pick_route(dice, ids.empty() ? Entity{} : ids.front());
    trial.note(" ", ids.size(), route);
    const std::size_t removed = direct(trial).remove_batch(ids, route);
    std::size_t expected = 0;
    for (const Entity id : ids) {
        expected += trial.model.remove(id, route.kind) ? 1U : 0U;
    }
    REQUIRE(removed == expected, removed, expected);
}

void destroy_batch(Trial& trial, Dice& dice) {
    const std::vector<Entity> ids = trial.pick_batch(dice);
    trial.note(" ", ids.size());
    std::size_t destroyed = 0;
    std::size_t expected = 0;
    trial.foresee([&](Model& model) { expected = model.destroy(ids); },
                  [&] { destroyed = trial.world.destroy_batch(ids); });
    REQUIRE(destroyed == expected, destroyed, expected);
}

void give_unequal_lengths(Trial& trial, Dice& dice) {
    std::vector<Entity> ids = trial.pick_live_batch(dice);
    const std::vector<Plain> values(ids.size() + 1);
    attempt(Errc::invalid_batch, [&] { trial.world.set_batch(ids, values); });
    attempt(Errc::invalid_batch, [&] { trial.world.spawn_columns(ids, values); });
}

const Operations batch_operations{
    {"spawn_batch", 12, InLoop::succeeds, spawn_batch},
    {"allocate", 2, InLoop::succeeds, allocate},
    {"set_batch", 8, InLoop::may_refuse, set_batch},
    {"set_batch from a generator", 2, InLoop::may_refuse, set_generated},
    {"remove_batch", 5, InLoop::may_refuse, remove_batch},
    {"destroy_batch", 3, InLoop::may_refuse, destroy_batch},
    {"give unequal lengths", 1, InLoop::succeeds, give_unequal_lengths},
};

} // namespace
} // namespace varve::model

// Changes made during an iteration. `run_query` checks that it still visits what matched when it
// began, and that the callback's references stay good.
#include <algorithm>

#include "model/kept_query.hpp"
#include "model/matching.hpp"
#include "model/operation.hpp"
#include "model/spawning.hpp"
#include "model/verbs.hpp"

namespace varve::model {
namespace {

void try_any_operation(Trial& trial, Dice& dice) {
    const Operation& operation = pick_operation(trial.setup, dice);
    if (operation.in_loop == InLoop::not_tried) {
        return;
    }
    trial.note("  at", trial.focus, operation.name);
    try {
        operation.run(trial, dice);
    } catch (const Error& error) {
        if (error.code() != Errc::iterating || operation.in_loop != InLoop::may_refuse) {
            throw;
        }
        trial.note("  refused");
    }
}

void add_or_remove(Trial& trial, Dice& dice, Entity entity, Kind kind) {
    const Route route = pick_route(dice, kind);
    if (trial.model.find(entity, kind) != nullptr) {
        trial.note("  remove", entity, route);
        REQUIRE(direct(trial).remove(entity, route) == 1);
        trial.model.remove(entity, kind);
    } else {
        const int number = dice.number();
        trial.note("  set", entity, route);
        direct(trial).set(dice, entity, route, number);
        trial.model.set(entity, kind, number);
    }
}

void change_a_newcomer(Trial& trial, Dice& dice) {
    const Newcomer newcomer = spawn_one(trial, dice, trial.world);
    trial.model.spawn(newcomer.id, newcomer.parts);
    for (const Kind kind : pick_kinds(dice)) {
        add_or_remove(trial, dice, newcomer.id, kind);
    }
    if (dice.one_in(3)) {
        trial.note("  destroy", newcomer.id);
        REQUIRE(trial.world.destroy(newcomer.id));
        trial.model.destroy({&newcomer.id, 1});
    }
}

// Legal for a sparse component that the query does not name, and in a table that it does not match.
void change_what_is_not_walked(Trial& trial, Dice& dice, const std::vector<Condition>& terms) {
    const Entity entity = trial.pick_live(dice);
    const Kind kind = pick_kind(dice);
    if (kind == disabled || kind == prefab ||
        std::ranges::count(terms, kind, &Condition::kind) != 0) {
        return;
    }
    const auto sparse = [&](Kind which) {
        return trial.setup.storage[which] == Storage::sparse || trial.setup.is_transient(which);
    };
    const bool in_another_table = std::ranges::any_of(terms, [&](const Condition& term) {
        return term.use <= Use::write && !sparse(term.kind) && !borrows(trial.model.rules, term) &&
               trial.model.find(entity, term.kind) == nullptr;
    });
    const bool lends_values = std::ranges::any_of(terms, [&](const Condition& term) {
        return borrows(trial.model.rules, term) && trial.model.find(entity, term.kind) != nullptr;
    });
    if (sparse(kind) || (in_another_table && !lends_values)) {
        add_or_remove(trial, dice, entity, kind);
    }
}

void change_while_iterating(Trial& trial, Dice& dice) {
    KeptQuery& kept = pick_query(trial, dice);
    run_query(trial, dice, kept, [&] {
        if (dice.one_in(6)) {
            change_a_newcomer(trial, dice);
        } else if (dice.one_in(5)) {
            change_what_is_not_walked(trial, dice, kept.query->terms);
        } else {
            try_any_operation(trial, dice);
        }
        if (dice.one_in(4)) {
            compare(trial);
        }
    });
}

const Operations iteration_operations{
    {"change while iterating", 16, InLoop::not_tried, change_while_iterating, Replay::differs},
};

} // namespace
} // namespace varve::model

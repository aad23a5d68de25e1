// Making, ordering and running queries.
#include <algorithm>

#include "model/kept_query.hpp"
#include "model/matching.hpp"
#include "model/operation.hpp"

namespace varve::model {
namespace {

void make_query(Trial& trial, Dice& dice) {
    KeptQuery& kept = keep_query(trial, dice);
    if (dice.one_in(2)) {
        run_query(trial, dice, kept);
    }
}

void order(Trial& trial, Dice& dice) {
    KeptQuery& kept = pick_query(trial, dice);
    if (!kept.leads_with_value()) {
        return;
    }
    if (dice.one_in(2)) {
        kept.query->sort();
        kept.sorted = true;
    } else {
        const auto error = kept.parents_first ? std::optional(Errc::invalid_query) : std::nullopt;
        kept.grouped = attempt(error, [&] { kept.query->group(); });
    }
}

void put_parents_first(Trial& trial, Dice& dice) {
    KeptQuery& kept = pick_query(trial, dice);
    const auto error = kept.grouped ? std::optional(Errc::invalid_query) : std::nullopt;
    kept.parents_first = attempt(error, [&] { kept.query->put_parents_first(); });
    run_query(trial, dice, kept);
}

void run(Trial& trial, Dice& dice) {
    // Inside another run, it is unspecified which of that run's rows are marked yet.
    KeptQuery& kept = pick_query(trial, dice);
    if (!trial.focus || !kept.tracks()) {
        run_query(trial, dice, kept);
    }
}

// A query keeps its rows from run to run. Any move of a row would hide that it missed a link.
void run_around_links(Trial& trial, Dice& dice) {
    KeptQuery& kept = pick_query(trial, dice);
    run_query(trial, dice, kept);
    for (int left = 3; left > 0; --left) {
        const Operation& operation = pick_link_operation(dice);
        if (operation.in_loop != InLoop::not_tried) {
            trial.note(" then", operation.name);
            operation.run(trial, dice);
            run_query(trial, dice, kept);
        }
    }
}

void look_up(Trial& trial, Dice& dice) {
    const KeptQuery& kept = pick_query(trial, dice);
    const std::vector<Condition>& terms = kept.query->terms;
    for (const Entity entity : trial.pick_batch(dice)) {
        const bool expected = matches(trial.model, entity, terms);
        REQUIRE(kept.query->contains(entity) == expected, entity);
        if (kept.leads_with_value()) {
            const void* const value = trial.world.try_get(entity, trial.id(terms.front().kind));
            REQUIRE(kept.query->try_get(entity) == (expected ? value : nullptr), entity);
        }
    }
}

void compare_counts(Trial& trial) {
    for (const KeptQuery& kept : trial.state<KeptQueries>()) {
        if (trial.focus && kept.tracks()) {
            continue;
        }
        const auto expected = std::ranges::count_if(trial.model.beings, [&](const auto& entry) {
            return matches(trial.model, entry.second, kept.query->terms, kept.since);
        });
        const std::size_t counted = kept.query->count({});
        REQUIRE(std::cmp_equal(counted, expected), "counted", counted, "and not", expected);
    }
}

const Operations query_operations{
    {"make a query", 8, InLoop::not_tried, make_query, Replay::differs},
    {"order a query", 3, InLoop::not_tried, order, Replay::differs},
    {"run a query", 22, InLoop::succeeds, run, Replay::differs},
    {"look up through a query", 2, InLoop::succeeds, look_up, Replay::differs},
};

const LinkOperations link_operations{
    {"put parents first", 6, InLoop::not_tried, put_parents_first, Replay::differs},
    {"run a query around changes of links", 8, InLoop::not_tried, run_around_links,
     Replay::differs},
};

const Comparison query_comparison(compare_counts);

} // namespace
} // namespace varve::model

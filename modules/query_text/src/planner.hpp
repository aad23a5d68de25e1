// Puts the clauses in the order in which they are likely to cost least.
#pragma once

#include <vector>

#include "program.hpp"

namespace varve::detail::query_text {

struct Step {
    enum class Action : std::uint8_t {
        scan,     // Sets the source from the engine, which decides the clauses in `terms` too.
        generate, // Sets it from the indexes of the clause, which a later step tests.
        test,
    };

    Action action = Action::test;
    const Clause* clause = nullptr;
    std::vector<Term> terms{};
    std::vector<Step> scope{};
    const Atom* cascade = nullptr; // The order in which to set the source.
    bool is_constant = false;      // It sets the source to the same values every time.
    std::size_t index = 0;         // Among all the steps of the plan.
};

struct QueryPlan {
    std::vector<Step> steps;
    std::size_t step_count = 0;
    // By term: the clause that a scan decides, whose field is looked up only if it is asked for.
    std::vector<const Clause*> scanned;
};

QueryPlan make_plan(const Program& program, std::size_t term_count, Catalog& catalog);

} // namespace varve::detail::query_text

// A query that lives from step to step, and the check of one run of it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/any_query.hpp"

namespace varve::model {

struct KeptQuery {
    std::shared_ptr<AnyQuery> query;
    /// When the last complete run began.
    Tick since = 0;
    bool sorted = false;
    bool grouped = false;
    bool parents_first = false;

    [[nodiscard]] bool is_ordered() const { return sorted || grouped || parents_first; }
    [[nodiscard]] bool tracks() const;
    /// Whether the first term can be looked up, sorted and grouped by.
    [[nodiscard]] bool leads_with_value() const;
};

using KeptQueries = std::vector<KeptQuery>;

/// Adds a query, or replaces one if there are many.
KeptQuery& keep_query(Trial& trial, Dice& dice);
/// Makes one if there is none.
KeptQuery& pick_query(Trial& trial, Dice& dice);

/// Runs the query in some style, over some window, perhaps not to the end, and checks every row.
/// Calls `interfere`, if given, at a few of them.
void run_query(Trial& trial, Dice& dice, KeptQuery& kept,
               const std::function<void()>& interfere = {});

} // namespace varve::model

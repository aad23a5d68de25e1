#include "model/kept_query.hpp"

#include <algorithm>
#include <map>

#include "model/links.hpp"
#include "model/matching.hpp"

namespace varve::model {
namespace {

std::string describe(const KeptQuery& kept) {
    return model::describe(kept.query->terms) + (kept.sorted ? "sorted " : "") +
           (kept.grouped ? "grouped" : "") + (kept.parents_first ? "parents first" : "");
}

std::vector<Entity> expected_rows(Trial& trial, const KeptQuery& kept, const Window& window) {
    Model& model = trial.model;
    std::vector<Condition> terms = kept.query->terms;
    if (window.related) {
        terms.push_back(*window.related);
    }
    const auto keys = [&](Entity entity) {
        const auto number = [&] {
            const Condition& first = terms.front();
            return provider(model, model.at(entity), first)->values[first.kind]->number;
        };
        const int depth =
            kept.parents_first ? static_cast<int>(ancestors(model, entity).size()) : 0;
        return std::pair(kept.grouped ? group_key(number()) : depth,
                         kept.sorted ? sort_key(number()) : 0);
    };

    std::vector<Entity> rows = usual_order(trial, terms);
    std::erase_if(rows, [&](Entity entity) {
        return !matches(model, entity, terms, kept.since) ||
               (window.group && keys(entity).first != *window.group);
    });
    if (kept.is_ordered()) {
        std::multimap<std::pair<int, int>, Entity> ordered; // Ties keep their order.
        for (const Entity entity : rows) {
            ordered.emplace(keys(entity), entity);
        }
        std::ranges::transform(ordered, rows.begin(), [](const auto& row) { return row.second; });
    }
    if (window.slice) {
        const std::size_t first = std::min(window.slice->first, rows.size());
        rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(first));
        rows.resize(std::min(window.slice->second, rows.size()));
    }
    return rows;
}

Window pick_window(Trial& trial, Dice& dice, const KeptQuery& kept) {
    Window window;
    if (const Entity target =
            trial.setup.linked && dice.one_in(5) ? trial.pick_linked(dice) : Entity{}) {
        window.related = {dice.one_in(2) ? flag : text, Use::related, 0, target};
        window.relation = trial.id(window.related->kind);
        trial.note("  related to", target, "by", window.related->kind);
    }
    if ((kept.grouped || kept.parents_first) && dice.one_in(3)) {
        window.group = group_key(dice.number()) + (kept.parents_first ? 1 : 0);
        trial.note("  group", *window.group);
    }
    if (dice.one_in(5)) {
        const std::size_t limit = kept.query->count(window) + 2;
        const std::size_t first = dice.below(limit);
        window.slice = {first, dice.below(limit)};
        trial.note("  slice", first, window.slice->second);
    }
    return window;
}

Style pick_style(Dice& dice, const KeptQuery& kept, const Window& window) {
    const auto style = static_cast<Style>(dice.below(4));
    const bool needs_cache = kept.is_ordered() || !window.whole();
    const bool possible = kept.query->offers(style) && !(style == Style::uncached && needs_cache);
    return possible ? style : static_cast<Style>(dice.below(2));
}

// Checks the values of one row, and writes some of those that the query may.
struct RowCheck {
    Trial& trial;
    Dice& dice;
    const std::vector<Condition>& terms;
    Tick began = 0;
    // After a toggle, an optional term may show either the old state or the new one.
    bool disturbed = false;
    // Whose values the terms that borrow them gave each row when the run began.
    std::map<std::pair<Entity, std::size_t>, Entity> lenders{};

    void note_lenders(std::span<const Entity> rows) {
        for (std::size_t index = 0; index < terms.size(); ++index) {
            if (borrows(trial.model.rules, terms[index])) {
                for (const Entity entity : rows) {
                    const Being* lender =
                        provider(trial.model, trial.model.at(entity), terms[index]);
                    lenders[{entity, index}] = lender != nullptr ? lender->id : Entity{};
                }
            }
        }
    }

    void operator()(Entity entity, std::span<void* const> values) const {
        std::size_t field = 0;
        for (std::size_t index = 0; index < terms.size(); ++index) {
            const Condition& term = terms[index];
            if (borrows(trial.model.rules, term)) {
                check_borrowed(lenders.at({entity, index}), term.kind, values[field++]);
            } else if (term.passes()) {
                check(entity, term, values[field++]);
            }
        }
    }

    void check_borrowed(Entity lender, Kind kind, const void* address) const {
        REQUIRE((address != nullptr) == static_cast<bool>(lender), lender, kind);
        if (lender) {
            const Value* const value = trial.model.find(lender, kind);
            REQUIRE(value != nullptr && read_number(kind, address) == value->number, lender, kind);
            REQUIRE(is_tag(kind) || address == trial.world.try_get(lender, trial.id(kind)), lender,
                    kind);
        }
    }

    void check(Entity entity, const Condition& term, void* address) const {
        const Kind kind = term.kind;
        Value* const value = trial.model.find(entity, kind);
        if (!disturbed || term.use <= Use::write) {
            const bool expected = value != nullptr && (value->enabled || disturbed);
            REQUIRE((address != nullptr) == expected, entity, kind);
        }
        if (address == nullptr) {
            return;
        }
        REQUIRE(value != nullptr, entity, kind);
        REQUIRE(is_tag(kind) || address == trial.world.try_get(entity, trial.id(kind)), entity,
                kind);
        REQUIRE(read_number(kind, address) == value->number, entity, kind);
        if (term.writes()) {
            value->changed = std::max(value->changed, began);
            if (!is_tag(kind) && dice.one_in(4)) {
                value->number = dice.number();
                value->unannounced = true;
                write_number(kind, address, value->number);
            }
        }
    }
};

} // namespace

bool KeptQuery::tracks() const {
    return std::ranges::any_of(query->terms, &Condition::tracks);
}

bool KeptQuery::leads_with_value() const {
    const std::vector<Condition>& terms = query->terms;
    return !terms.empty() && terms.front().use <= Use::write && !is_tag(terms.front().kind);
}

KeptQuery& keep_query(Trial& trial, Dice& dice) {
    auto& queries = trial.state<KeptQueries>();
    KeptQuery& kept = queries.size() < 5 ? queries.emplace_back() : dice.among(queries);
    kept = {dice.one_in(2) ? pick_typed_query(trial, dice)
                           : make_dynamic_query(trial, pick_terms(trial, dice))};
    trial.note("  made", describe(kept));
    return kept;
}

KeptQuery& pick_query(Trial& trial, Dice& dice) {
    auto& queries = trial.state<KeptQueries>();
    return queries.empty() ? keep_query(trial, dice) : dice.among(queries);
}

void run_query(Trial& trial, Dice& dice, KeptQuery& kept, const std::function<void()>& interfere) {
    const std::vector<Condition>& terms = kept.query->terms;
    trial.note(" ", describe(kept));
    const Window window = pick_window(trial, dice, kept);
    const Style style = pick_style(dice, kept, window);
    const std::vector<Entity> expected = expected_rows(trial, kept, window);
    REQUIRE(kept.query->count(window) == expected.size(), kept.query->count(window), "and not",
            expected.size());

    // A callback that throws leaves the rest of its run of rows marked, and runs are unspecified.
    const bool may_abandon =
        style == Style::range_for || std::ranges::none_of(terms, &Condition::writes);
    const bool abandon = may_abandon && !expected.empty() && dice.one_in(5);
    const std::size_t length = abandon ? 1 + dice.below(expected.size()) : expected.size();
    trial.note("  style", static_cast<int>(style), "over", length, "of", expected.size());

    RowCheck check{trial, dice, terms, ++trial.model.now};
    check.note_lenders(expected);
    const Entity outer_focus = trial.focus;
    std::size_t visited = 0;
    const auto visit = [&](Entity entity, std::span<void* const> values) {
        REQUIRE(visited < length && entity == expected[visited], "row", visited, "is", entity);
        trial.transcript.push_back(entity);
        check(entity, values);
        if (interfere && dice.below(length) < 3) {
            trial.focus = entity;
            check.disturbed = true;
            interfere();
            check(entity, values);
        }
        return ++visited < length || !abandon;
    };
    try {
        kept.query->run(style, window, visit);
    } catch (const Abandoned&) {
        REQUIRE(abandon);
    }
    trial.focus = outer_focus;

    REQUIRE(visited == length, "visited", visited);
    if (window.whole() && !abandon) {
        kept.since = check.began;
    }
}

} // namespace varve::model

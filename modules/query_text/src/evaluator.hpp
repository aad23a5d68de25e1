// One run of a query: a backtracking search, whose depth is the number of steps in the plan.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "planner.hpp"
#include "sources.hpp"

namespace varve::detail::query_text {

class Evaluator {
public:
    using Visitor = std::function<bool(const QueryRow&)>;

    Evaluator(const Compiled& query, const Subject& subject, const QueryRunOptions& options);

    // Returns the number of rows. Without a visitor it only counts them.
    std::size_t run(const Visitor* visitor);

    [[nodiscard]] QueryId variable(std::string_view name) const;
    [[nodiscard]] QueryField field(std::size_t term);

private:
    // What is left of a plan. The end of a scope's is no row.
    struct Rest {
        std::span<const Step> steps;
        bool is_scope = false;

        [[nodiscard]] Rest next() const noexcept { return {steps.subspan(1), is_scope}; }
    };

    struct Found {
        const Atom* atom = nullptr;
        Match match{};
    };

    // The memory of one step, which is never on the stack twice.
    struct Scratch {
        std::vector<Value> sources;
        bool has_sources = false;
        std::vector<Match> matches;
    };

    class Binding;

    // Each of these returns false to stop the search.
    bool proceed(Rest rest);
    bool scan_directly(Rest rest);
    bool try_sources(Rest rest);
    bool test(Rest rest);
    bool try_alternatives(Rest rest);
    bool deliver();

    void list_sources(const Step& step, std::vector<Value>& sources);
    void collect(const Atom& atom, std::vector<Match>& matches);
    void collect_anywhere(const Atom& atom, const Pattern& pattern, std::vector<Match>& matches);
    bool is_satisfied(const Atom& atom);
    [[nodiscard]] bool is_skipped(const Clause& clause) const;
    Want want(const Operand& operand);
    Pattern pattern_of(const Atom& atom) { return {want(atom.first), want(atom.second)}; }
    [[nodiscard]] QueryField plain_field(const Kind& kind, Operator op) const;
    void add_value(const Found& found, QueryField& field);

    const Compiled& query_;
    const Subject& subject_;
    Budget budget_;
    Catalog catalog_;
    Program program_;
    QueryPlan plan_;
    Matcher matcher_;
    Sources sources_;
    std::vector<Value> values_; // By variable.
    std::vector<Found> found_;  // By term.
    std::vector<Scratch> scratch_;
    std::vector<Match> probe_; // For questions that do not go on to the next step.
    // By atom: what a source of `_` or `*` gave the last time.
    std::unordered_map<std::size_t, std::pair<Pattern, std::vector<Match>>> anywhere_;
    const Visitor* visitor_ = nullptr;
    std::size_t rows_ = 0;
};

} // namespace varve::detail::query_text

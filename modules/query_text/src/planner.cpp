#include "planner.hpp"

#include <algorithm>
#include <unordered_map>

#include "links.hpp"
#include "typed_terms.hpp"

namespace varve::detail::query_text {
namespace {

// A cost is roughly the rows that a clause gives for each that it gets. Those whose source is known
// go before any that must search for one.
constexpr std::size_t filter_cost = 0;
constexpr std::size_t scope_cost = 1;
constexpr std::size_t expansion_cost = 2;
constexpr std::size_t search_cost = 3;
constexpr std::size_t typical_fan_out = 4;

class Planner {
public:
    Planner(const Program& program, Catalog& catalog)
        : program_(program), catalog_(catalog), subject_(catalog.subject) {}

    QueryPlan run(std::size_t term_count) {
        plan_.scanned.resize(term_count);
        plan_.steps = order(program_.clauses, program_.given);
        return std::move(plan_);
    }

private:
    using Clauses = std::vector<const Clause*>;

    std::vector<Step> order(const std::vector<Clause>& clauses, Variables settled) {
        Clauses left;
        for (const Clause& clause : clauses) {
            left.push_back(&clause);
        }
        std::vector<Step> steps;
        // The outermost loop decides the order of the rows.
        for (const Clause& clause : clauses) {
            if (clause.source != no_index && clause.atoms.front().cascade &&
                !settled[clause.source]) {
                const Clause* const best = cheapest(left, settled, clause.source);
                steps.push_back(search(best != nullptr ? *best : clause, left, settled));
                steps.back().cascade = &clause.atoms.front();
                if (best == nullptr) {
                    scan_everything(steps.back());
                }
            }
        }
        while (!left.empty()) {
            const Clause& clause = *cheapest(left, settled, no_index);
            if (clause.source != no_index && !settled[clause.source]) {
                steps.push_back(search(clause, left, settled));
                if (clause.guards.none()) {
                    continue;
                }
            }
            Step test{.clause = &clause, .index = plan_.step_count++};
            test.scope = order(clause.scope, settled);
            steps.push_back(std::move(test));
            settled |= clause.uses;
            std::erase(left, &clause);
        }
        return steps;
    }

    void scan_everything(Step& step) const {
        if (step.action != Step::Action::scan) {
            step.action = Step::Action::scan;
            add_visibility(program_, Hidden::visit, catalog_, step.terms);
        }
    }

    // The first clause of the text is always ready. `source` may narrow the choice.
    const Clause* cheapest(const Clauses& left, const Variables& settled, std::size_t source) {
        Clauses ready;
        for (const Clause* clause : left) {
            if ((clause->needs & ~settled).none() &&
                (source == no_index || clause->source == source)) {
                ready.push_back(clause);
            }
        }
        const auto is_same_scan = [&](const Clause* clause) {
            std::vector<Term> terms;
            return clause->source == ready.front()->source && !is_paired(*clause) &&
                   add_filters(*clause, catalog_, terms);
        };
        if (ready.size() <= 1 || std::ranges::all_of(ready, is_same_scan)) {
            return ready.empty() ? nullptr : ready.front();
        }
        return *std::ranges::min_element(
            ready, {}, [&](const Clause* clause) { return cost(*clause, settled); });
    }

    static bool is_paired(const Clause& clause) noexcept {
        return !clause.atoms.empty() && clause.atoms.front().test == Atom::Test::pair;
    }

    // The step that sets the clause's source. A scan takes over all the clauses that it can decide.
    Step search(const Clause& clause, Clauses& left, Variables& settled) {
        Step step{.action = Step::Action::generate,
                  .clause = &clause,
                  .is_constant = (clause.uses & settled & ~program_.given).none(),
                  .index = plan_.step_count++};
        settled.set(clause.source);
        std::vector<Term> trial;
        if (is_paired(clause) || !add_filters(clause, catalog_, trial)) {
            return step;
        }
        step.action = Step::Action::scan;
        bool may_hide = false;
        const auto take_over = [&](const Clause* other) {
            if (other->source != clause.source || !add_filters(*other, catalog_, step.terms)) {
                return false;
            }
            may_hide = may_hide || (other->source == this_variable &&
                                    other->atoms.front().test == Atom::Test::exists);
            if (other->term != no_index) {
                plan_.scanned[other->term] = other;
            }
            return true;
        };
        std::erase_if(left, take_over);
        add_visibility(program_, may_hide ? Hidden::skip : Hidden::visit, catalog_, step.terms);
        return step;
    }

    std::size_t cost(const Clause& clause, const Variables& settled) {
        if (!clause.scope.empty()) {
            return scope_cost;
        }
        std::size_t sum = 0;
        if (clause.source != no_index && !settled[clause.source]) {
            for (const Atom& atom : clause.atoms) {
                sum += candidates(atom, settled);
            }
            return search_cost + sum;
        }
        for (const Atom& atom : clause.atoms) {
            if (atom.source.form == Operand::Form::all) {
                sum += search_cost + candidates(atom, settled);
            } else if (is_open(atom.first, settled) || is_open(atom.second, settled)) {
                const bool lists_all_ids = atom.source.form == Operand::Form::any;
                sum += lists_all_ids ? search_cost + candidates(atom, settled) : expansion_cost;
            }
        }
        return clause.op == Operator::optional ? std::max(sum, expansion_cost)
                                               : std::max(sum, filter_cost);
    }

    static bool is_open(const Operand& operand, const Variables& settled) {
        return operand.form == Operand::Form::all ||
               (operand.is_settable() && !settled[operand.variable]);
    }

    // About how many sources the atom's index would give.
    std::size_t candidates(const Atom& atom, const Variables& settled) {
        const std::size_t everything = subject_.size() + 1;
        const bool has_target =
            atom.second.form == Operand::Form::fixed ||
            (atom.second.form == Operand::Form::variable && !is_open(atom.second, settled));
        if (atom.test == Atom::Test::equals) {
            return has_target ? 0 : everything;
        }
        if (atom.first.form == Operand::Form::absent) {
            return atom.test == Atom::Test::exists ? everything : everything + 1;
        }
        std::size_t sum = 0;
        for (const Branch& branch : atom.branches) {
            sum += has_target ? fan_in(atom, branch) : holders(atom, branch);
        }
        // What lies below the holders is not known, and is slower to list than a table.
        return atom.up != nullptr && sum != 0 ? everything + 1 : sum;
    }

    std::size_t fan_in(const Atom& atom, const Branch& branch) {
        if (atom.second.form != Operand::Form::fixed || branch.kind == nullptr) {
            return typical_fan_out;
        }
        if (atom.test == Atom::Test::member) {
            return holders(atom, branch);
        }
        const std::size_t direct =
            LinkReader(subject_).sources(*branch.kind, atom.second.value.entity).size();
        return branch.is_transitive ? direct * typical_fan_out : direct;
    }

    std::size_t holders(const Atom& atom, const Branch& branch) {
        const Kind* const kind = branch.kind;
        if (kind == nullptr || kind->role == Kind::Role::child_of ||
            (branch.is_reflexive && !atom.reflects_sources_only)) {
            return subject_.size() + 2;
        }
        if (!kind->id) {
            return 0;
        }
        if (atom.test == Atom::Test::pair) {
            return subject_.relations.count(kind->id);
        }
        const auto [at, is_new] = counts_.try_emplace(kind->id);
        if (is_new) {
            at->second = subject_.count(subject_.unhidden({{kind->id, Use::with}}));
        }
        return at->second;
    }

    const Program& program_;
    Catalog& catalog_;
    const Subject& subject_;
    QueryPlan plan_;
    std::unordered_map<ComponentId, std::size_t> counts_;
};

} // namespace

QueryPlan make_plan(const Program& program, std::size_t term_count, Catalog& catalog) {
    return Planner(program, catalog).run(term_count);
}

} // namespace varve::detail::query_text

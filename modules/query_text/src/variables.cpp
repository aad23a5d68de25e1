// A query means what it would if its terms ran in the order of the text. This finds the little of
// that order which matters, so that the planner is free to choose the rest.
#include <algorithm>

#include "program.hpp"

namespace varve::detail::query_text {
namespace {

// The variables as they stand at one point of the text.
struct Known {
    std::vector<std::pair<std::string_view, std::size_t>> names;
    Variables seen;
    Variables conditional; // They may be unset.
    Variables pinned;      // Only the clause that first has one may set it.
};

class Binder {
public:
    Binder(Program& program, std::size_t max_variables)
        : program_(program), max_variables_(max_variables) {}

    void run(std::span<const QueryArgument> given) {
        Known known;
        program_.variable_count = 1;
        known.names.emplace_back("this", this_variable);
        for (const QueryArgument& argument : given) {
            known.seen.set(number(argument.variable, known));
        }
        program_.given = known.seen;
        program_.clauses = bind_all(std::move(program_.clauses), known);
        program_.variables = std::move(known.names);
    }

private:
    std::vector<Clause> bind_all(std::vector<Clause> clauses, Known& known) {
        std::vector<Clause> bound;
        for (Clause& clause : clauses) {
            place_ = clause.place;
            if (clause.scope.empty()) {
                bind_atoms(clause, known, bound);
            } else {
                bind_scope(clause, known, bound);
            }
            bound.push_back(std::move(clause));
        }
        return bound;
    }

    std::size_t number(std::string_view name, Known& known) {
        for (const auto& [other, variable] : known.names) {
            if (other == name) {
                return variable;
            }
        }
        if (program_.variable_count >= max_variables_) {
            reject_excess(place_, "variables", max_variables_, "max_variables");
        }
        known.names.emplace_back(name, program_.variable_count);
        return program_.variable_count++;
    }

    // Lets a variable that nothing has set range over all entities.
    void enumerate(std::size_t variable, Known& known, std::vector<Clause>& bound) {
        if (known.seen[variable]) {
            return;
        }
        known.seen.set(variable);
        Clause& clause = bound.emplace_back(Clause{.place = place_, .source = variable});
        clause.atoms.push_back({.source = {.form = Operand::Form::variable, .variable = variable},
                                .index = program_.atom_count++});
        clause.uses.set(variable);
    }

    static bool mentions_this(const Clause& clause) {
        return std::ranges::any_of(clause.scope, mentions_this) ||
               std::ranges::any_of(clause.atoms, [](const Atom& atom) {
                   return atom.source.name == "this" || atom.first.name == "this" ||
                          atom.second.name == "this";
               });
    }

    void bind_scope(Clause& clause, Known& known, std::vector<Clause>& bound) {
        if (mentions_this(clause)) {
            enumerate(this_variable, known, bound);
        }
        Known inner{known.names, known.seen, {}, {}};
        clause.scope = bind_all(std::move(clause.scope), inner);
        for (const Clause& part : clause.scope) {
            clause.uses |= part.uses & known.seen;
        }
        clause.needs = clause.uses;
        clause.guards = clause.uses & known.conditional;
    }

    void bind_atoms(Clause& clause, Known& known, std::vector<Clause>& bound) {
        for (Atom& atom : clause.atoms) {
            atom.index = program_.atom_count++;
            if (atom.source.form == Operand::Form::variable) {
                atom.source.variable = number(atom.source.name, known);
            }
        }
        const std::size_t visible = known.names.size();
        for (Atom& atom : clause.atoms) {
            for (Operand* operand : {&atom.first, &atom.second}) {
                if (operand->form == Operand::Form::variable) {
                    operand->variable = number(operand->name, known);
                }
            }
            orient_comparison(clause, atom, known);
        }
        const bool was_source_open = enumerate_sources(clause, known, bound);
        for (Atom& atom : clause.atoms) {
            fix_meaning(clause, atom, known, was_source_open);
        }
        order(clause, known, was_source_open);

        // What a negated term alone has is a wildcard, and is forgotten after it.
        if (clause.op == Operator::exclude) {
            const auto is_local = [&](const auto& entry) { return !known.seen[entry.second]; };
            known.names.erase(std::remove_if(known.names.begin() + std::ptrdiff_t(visible),
                                             known.names.end(), is_local),
                              known.names.end());
        }
    }

    static void orient_comparison(const Clause& clause, Atom& atom, const Known& known) {
        if (atom.test != Atom::Test::equals || !atom.second.is_settable() ||
            known.seen[atom.second.variable]) {
            return;
        }
        if (!known.seen[atom.source.variable] || clause.op != Operator::require ||
            clause.atoms.size() != 1) {
            reject(clause.place, "no earlier term sets $" + std::string(atom.second.name) +
                                     ". Move the comparison after one that does.");
        }
        std::swap(atom.source, atom.second);
    }

    // Returns whether the clause is the first to give its source a value.
    bool enumerate_sources(Clause& clause, Known& known, std::vector<Clause>& bound) {
        const Operand& lead = clause.atoms.front().source;
        const bool has_one_source = std::ranges::all_of(clause.atoms, [&](const Atom& atom) {
            return atom.source.is_settable() && atom.source.variable == lead.variable;
        });
        clause.source = has_one_source ? lead.variable : no_index;
        const bool can_set = has_one_source && clause.op == Operator::require;
        const bool is_open = can_set && !known.seen[lead.variable];
        for (const Atom& atom : clause.atoms) {
            for (const Operand* operand : {&atom.source, &atom.first, &atom.second}) {
                // A negated term cannot set `$this`, and cannot have one of its own.
                if (!operand->lookup.empty() ||
                    (clause.op == Operator::exclude && operand->variable == this_variable)) {
                    enumerate(operand->variable, known, bound);
                }
            }
            // That is also where prefabs and disabled entities are left out of `$this`.
            const bool assigns =
                atom.test == Atom::Test::equals && (atom.second.form == Operand::Form::fixed ||
                                                    atom.second.form == Operand::Form::variable);
            if (atom.source.is_settable() &&
                (!can_set || (atom.source.variable == this_variable && !assigns))) {
                enumerate(atom.source.variable, known, bound);
            }
        }
        return is_open;
    }

    static void fix_meaning(const Clause& clause, Atom& atom, const Known& known,
                            bool was_source_open) {
        if (clause.op == Operator::exclude) {
            for (Operand* operand : {&atom.source, &atom.first, &atom.second}) {
                if (operand->form == Operand::Form::all) {
                    operand->form = Operand::Form::any;
                }
            }
        }
        for (Branch& branch : atom.branches) {
            if (atom.second.form == Operand::Form::any) {
                branch.is_transitive = branch.is_reflexive = false;
            }
        }
        const bool is_target_open =
            atom.second.form == Operand::Form::all ||
            (atom.second.is_settable() && !known.seen[atom.second.variable]);
        const bool is_open = was_source_open || atom.source.form == Operand::Form::all;
        atom.names_first_link = is_open && !is_target_open;
        atom.reflects_targets_only = is_open && is_target_open;
    }

    static void order(Clause& clause, Known& known, bool was_source_open) {
        Variables in_all = ~Variables();
        bool climbs = false;
        bool has_wildcard = false;
        for (const Atom& atom : clause.atoms) {
            Variables own;
            for (const Operand* operand : {&atom.source, &atom.first, &atom.second}) {
                has_wildcard = has_wildcard || operand->form == Operand::Form::all;
                if (operand->form == Operand::Form::variable) {
                    own.set(operand->variable);
                    if (!operand->lookup.empty() ||
                        (atom.test == Atom::Test::equals && operand == &atom.second)) {
                        clause.needs.set(operand->variable);
                    }
                }
            }
            clause.uses |= own;
            in_all &= own;
            climbs = climbs || atom.climbs();
        }
        Variables source;
        if (clause.source != no_index) {
            source.set(clause.source);
        }
        const Variables earlier = clause.uses & known.seen;
        const Variables fresh = clause.uses & ~known.seen;
        const bool is_chain = clause.atoms.size() > 1;
        clause.guards = earlier & known.conditional;
        clause.needs |= earlier & known.pinned;
        if (clause.op != Operator::require || clause.guards.any()) {
            clause.needs |= earlier;
        } else if (is_chain || climbs) {
            clause.needs |= earlier & ~source;
        }
        clause.once = clause.once ||
                      (is_chain && (fresh & ~source).none() && !(was_source_open && has_wildcard));
        if (clause.op == Operator::exclude) {
            clause.uses = earlier;
            return;
        }
        const bool may_not_match = clause.op == Operator::optional || clause.guards.any();
        known.seen |= fresh;
        known.conditional |= may_not_match ? fresh : fresh & ~in_all;
        // The nearest ancestor with any such pair is not the nearest with a given one.
        known.pinned |= known.conditional | (climbs || is_chain ? fresh & ~source : Variables());
        if (clause.atoms.front().cascade && (source & known.pinned).any()) {
            reject(clause.place, "'cascade' cannot order rows by a variable that an optional "
                                 "term, a chain of '||' or a traversal sets. Use 'up'.");
        }
    }

    Program& program_;
    std::size_t max_variables_;
    Place place_;
};

} // namespace

void bind_variables(Program& program, const Compiled& query, std::span<const QueryArgument> given) {
    Binder(program, query.max_variables).run(given);
}

} // namespace varve::detail::query_text

#include "evaluator.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace varve::detail::query_text {
namespace {

Program prepare(const Compiled& query, Catalog& catalog, std::span<const QueryArgument> arguments) {
    for (const QueryArgument& argument : arguments) {
        if (argument.variable != "this" &&
            std::ranges::find(query.variables, argument.variable) == query.variables.end()) {
            NearestName nearest(argument.variable);
            for (const std::string& name : query.variables) {
                nearest.consider(name);
            }
            reject({}, "the query has no variable '" + std::string(argument.variable) + "' to set.",
                   nearest.best());
        }
    }
    Program program = resolve(query, catalog, Unknown::matches_nothing);
    bind_variables(program, query, arguments);
    return program;
}

} // namespace

// Sets the variables of an atom from one of its matches, for as long as it lives.
class Evaluator::Binding {
public:
    Binding(Evaluator& run, const Atom& atom, const Match& match) {
        agrees_ = (!atom.first.is_settable() ||
                   set(run.values_[atom.first.variable], run.catalog_.value_of(*match.kind))) &&
                  (!atom.second.is_settable() || atom.test == Atom::Test::equals ||
                   set(run.values_[atom.second.variable], {match.target}));
    }

    Binding(const Binding&) = delete;
    Binding& operator=(const Binding&) = delete;

    ~Binding() {
        while (count_ != 0) {
            *set_[--count_] = {};
        }
    }

    // False if the atom has one variable twice, and the match has two values for it.
    explicit operator bool() const noexcept { return agrees_; }

private:
    bool set(Value& variable, Value value) noexcept {
        if (!variable) {
            variable = value;
            set_[count_++] = &variable;
        }
        return variable == value;
    }

    Value* set_[2] = {};
    std::size_t count_ = 0;
    bool agrees_ = false;
};

Evaluator::Evaluator(const Compiled& query, const Subject& subject, const QueryRunOptions& options)
    : query_(query),
      subject_(subject),
      budget_(options),
      catalog_(subject),
      program_(prepare(query, catalog_, options.arguments)),
      plan_(make_plan(program_, query.terms.size(), catalog_)),
      matcher_(program_, catalog_, budget_),
      sources_(catalog_, matcher_, budget_),
      values_(program_.variable_count),
      found_(query.terms.size()),
      scratch_(plan_.step_count) {
    for (const QueryArgument& argument : options.arguments) {
        if (!subject.alive(argument.entity)) {
            plan_.steps.clear();
        }
        for (const auto& [name, variable] : program_.variables) {
            if (name == argument.variable) {
                values_[variable] = {argument.entity};
            }
        }
    }
}

std::size_t Evaluator::run(const Visitor* visitor) {
    visitor_ = visitor;
    const std::vector<Step>& steps = plan_.steps;
    if (steps.empty()) {
        return 0;
    }
    if (steps.front().action != Step::Action::scan || steps.front().cascade != nullptr) {
        proceed({steps});
    } else if (steps.size() == 1 && visitor == nullptr) {
        return subject_.count(steps.front().terms);
    } else {
        scan_directly({steps});
    }
    return rows_;
}

bool Evaluator::proceed(Rest rest) {
    if (rest.steps.empty()) {
        return !rest.is_scope && deliver();
    }
    const Step& step = rest.steps.front();
    budget_.place = step.clause->place;
    budget_.spend();
    if (step.clause->term != no_index) {
        found_[step.clause->term].atom = nullptr;
    }
    if (step.cascade == nullptr && is_skipped(*step.clause)) {
        return proceed(rest.next());
    }
    return step.action == Step::Action::test ? test(rest) : try_sources(rest);
}

bool Evaluator::is_skipped(const Clause& clause) const {
    if (clause.guards.none()) {
        return false;
    }
    for (std::size_t variable = 0; variable < values_.size(); ++variable) {
        if (clause.guards[variable] && !values_[variable]) {
            return true;
        }
    }
    return false;
}

bool Evaluator::deliver() {
    ++rows_;
    return visitor_ == nullptr || (*visitor_)(QueryRow(*this, values_[this_variable].entity));
}

// The outermost scan runs once, so it needs no list, and stopping early saves the rest of it.
bool Evaluator::scan_directly(Rest rest) {
    const Step& step = rest.steps.front();
    const Rest inner = rest.next();
    Entity& source = values_[step.clause->source].entity;
    return subject_.scan(step.terms, [&](std::span<const Entity> entities) {
        budget_.place = step.clause->place;
        for (const Entity entity : entities) {
            budget_.spend();
            source = entity;
            if (!(inner.steps.empty() ? deliver() : proceed(inner))) {
                return false;
            }
        }
        return true;
    });
}

bool Evaluator::try_sources(Rest rest) {
    const Step& step = rest.steps.front();
    Scratch& scratch = scratch_[step.index];
    if (!scratch.has_sources) {
        scratch.sources.clear();
        list_sources(step, scratch.sources);
        scratch.has_sources = step.is_constant;
    }
    Value& source = values_[step.clause->source];
    bool goes_on = true;
    for (std::size_t index = 0; goes_on && index < scratch.sources.size(); ++index) {
        budget_.spend();
        source = scratch.sources[index];
        goes_on = proceed(rest.next());
    }
    source = {};
    return goes_on;
}

void Evaluator::list_sources(const Step& step, std::vector<Value>& sources) {
    if (step.action == Step::Action::scan) {
        subject_.scan(step.terms, [&](std::span<const Entity> entities) {
            budget_.spend(entities.size());
            for (const Entity entity : entities) {
                sources.push_back({entity});
            }
            return true;
        });
    } else {
        std::unordered_set<Value, HashValue> seen;
        const bool is_chain = step.clause->atoms.size() > 1;
        const auto add = [&](Value source) {
            if (!is_chain || seen.insert(source).second) {
                sources.push_back(source);
            }
            return true;
        };
        for (const Atom& atom : step.clause->atoms) {
            sources_.each(atom, pattern_of(atom), std::cref(add));
        }
    }
    if (step.cascade != nullptr) {
        sort_by_depth(sources, *step.cascade->up, step.cascade->descending, LinkReader(subject_),
                      budget_);
    }
}

bool Evaluator::test(Rest rest) {
    const Step& step = rest.steps.front();
    const Clause& clause = *step.clause;
    if (!clause.scope.empty()) {
        const bool has_row = !proceed({step.scope, true});
        return has_row == (clause.op == Operator::exclude) || proceed(rest.next());
    }
    if (clause.op == Operator::exclude) {
        return is_satisfied(clause.atoms.front()) || proceed(rest.next());
    }
    return try_alternatives(rest);
}

// A match of a later alternative is a row only if no earlier alternative holds for it.
bool Evaluator::try_alternatives(Rest rest) {
    const Step& step = rest.steps.front();
    const Clause& clause = *step.clause;
    std::vector<Match>& matches = scratch_[step.index].matches;
    const auto holds = [this](const Atom& atom) { return is_satisfied(atom); };
    bool has_matched = false;
    for (const Atom& atom : clause.atoms) {
        matches.clear();
        collect(atom, matches);
        const bool may_repeat = has_matched;
        for (const Match& match : matches) {
            budget_.spend();
            const Binding binding(*this, atom, match);
            if (!binding || (may_repeat && std::any_of(clause.atoms.data(), &atom, holds))) {
                continue;
            }
            has_matched = true;
            if (clause.term != no_index) {
                found_[clause.term] = {&atom, match};
            }
            const bool goes_on = proceed(rest.next());
            if (!goes_on || clause.once) {
                return goes_on;
            }
        }
    }
    return has_matched || clause.op != Operator::optional || proceed(rest.next());
}

bool Evaluator::is_satisfied(const Atom& atom) {
    probe_.clear();
    collect(atom, probe_);
    return std::ranges::any_of(
        probe_, [&](const Match& match) { return static_cast<bool>(Binding(*this, atom, match)); });
}

void Evaluator::collect(const Atom& atom, std::vector<Match>& matches) {
    const Want source = want(atom.source);
    const Pattern pattern = pattern_of(atom);
    if (source.form == Want::Form::one) {
        matcher_.collect(atom, pattern, source.value, matches);
        return;
    }
    const auto [at, is_new] = anywhere_.try_emplace(atom.index);
    auto& [last_pattern, last_matches] = at->second;
    if (is_new || last_pattern != pattern) {
        last_pattern = pattern;
        last_matches.clear();
        collect_anywhere(atom, pattern, last_matches);
    }
    budget_.spend(last_matches.size());
    matches = last_matches;
}

// A source of `_` gives each id once, whoever has it.
void Evaluator::collect_anywhere(const Atom& atom, const Pattern& pattern,
                                 std::vector<Match>& matches) {
    const bool has_one_id =
        pattern.first.form != Want::Form::each && pattern.second.form != Want::Form::each;
    std::set<std::pair<const Kind*, Entity>> seen;
    std::vector<Match> own;
    sources_.each(atom, pattern, [&](Value source) {
        if (atom.source.form != Operand::Form::any) {
            matcher_.collect(atom, pattern, source, matches);
            return true;
        }
        own.clear();
        matcher_.collect(atom, pattern, source, own);
        for (const Match& match : own) {
            if (has_one_id) {
                matches.push_back(match);
                return false;
            }
            if (seen.emplace(match.kind, match.target).second) {
                matches.push_back(match);
            }
        }
        return true;
    });
}

Want Evaluator::want(const Operand& operand) {
    switch (operand.form) {
    case Operand::Form::absent:
    case Operand::Form::any:
        return {Want::Form::any};
    case Operand::Form::all:
        return {Want::Form::each};
    case Operand::Form::nobody:
        return {Want::Form::nobody};
    case Operand::Form::fixed:
        return {Want::Form::one, operand.value};
    case Operand::Form::variable:
        break;
    }
    const Value value = values_[operand.variable];
    if (operand.lookup.empty()) {
        return {value ? Want::Form::one : Want::Form::each, value};
    }
    if (subject_.is_snapshot()) {
        budget_.spend(subject_.hierarchy.children(value.entity).size() / 4);
    }
    return {Want::Form::one,
            {value.entity ? subject_.names.find(value.entity, operand.lookup) : Entity{}}};
}

} // namespace varve::detail::query_text

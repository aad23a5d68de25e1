// What a row tells its reader.
#include <algorithm>

#include "evaluator.hpp"

namespace varve {
namespace detail::query_text {
namespace {

constexpr QueryId whichever{.name = "*"};

QueryId id_of(Value value) noexcept {
    return value.kind != nullptr ? QueryId{value.entity, value.kind->id, value.kind->name}
                                 : QueryId{value.entity};
}

} // namespace

QueryId Evaluator::variable(std::string_view name) const {
    if (!name.starts_with('_')) {
        for (const auto& [other, variable] : program_.variables) {
            if (other == name) {
                return id_of(values_[variable]);
            }
        }
    }
    // An empty list, such as that of `and|Nothing($x)`, may have left a variable out.
    if (std::ranges::find(query_.variables, name) != query_.variables.end()) {
        return {};
    }
    throw Error(Errc::invalid_query, "the query has no variable '" + std::string(name) +
                                         "'. Take a name from TextQuery::variables.");
}

QueryField Evaluator::field(std::size_t term) {
    if (term >= found_.size()) {
        throw Error(Errc::invalid_query, "the query has no term " + std::to_string(term) +
                                             ". Stay below the size of TextQuery::terms.");
    }
    Found found = found_[term];
    if (const Clause* const clause = plan_.scanned[term]) {
        const Atom& lead = clause->atoms.front();
        if (clause->source == this_variable && clause->atoms.size() == 1 &&
            lead.test == Atom::Test::component && !lead.climbs()) {
            return plain_field(*lead.branches.front().kind, clause->op);
        }
        budget_.is_waived = true;
        probe_.clear();
        for (std::size_t index = 0; probe_.empty() && index < clause->atoms.size(); ++index) {
            collect(clause->atoms[index], probe_);
            found = probe_.empty() ? Found{} : Found{&clause->atoms[index], probe_.front()};
        }
        budget_.is_waived = false;
    }
    if (found.atom == nullptr || found.atom->first.form == Operand::Form::absent) {
        return {};
    }

    const Atom& atom = *found.atom;
    Match& match = found.match;
    QueryField field;
    field.first = match.kind != nullptr ? id_of(catalog_.value_of(*match.kind)) : whichever;
    if (atom.test == Atom::Test::member) {
        field.first.name = atom.text;
    }
    field.is_pair = atom.test != Atom::Test::component;
    if (field.is_pair) {
        match.target = atom.names_first_link && match.first_link ? match.first_link : match.target;
        field.second = atom.second.form == Operand::Form::any ? whichever : QueryId{match.target};
    }
    if (atom.source.form == Operand::Form::any) {
        field.source = whichever;
        return field;
    }
    const bool is_own = atom.source.is_settable() && values_[atom.source.variable] == match.holder;
    field.is_on_this = is_own && atom.source.variable == this_variable;
    if (!is_own || !atom.source.name.starts_with('_')) {
        field.source = id_of(match.holder);
    }
    if (match.kind != nullptr) {
        add_value(found, field);
    }
    return field;
}

// The scan has decided the term, and only `$this` itself can hold the component.
QueryField Evaluator::plain_field(const Kind& kind, Operator op) const {
    const Entity entity = values_[this_variable].entity;
    QueryField field;
    if (op == Operator::exclude ||
        (op == Operator::optional && !subject_.owns_enabled(entity, kind.id))) {
        return field;
    }
    field.first = id_of(catalog_.value_of(kind));
    field.source.entity = entity;
    field.is_on_this = true;
    field.value = kind.size != 0 ? subject_.try_get(entity, kind.id) : nullptr;
    field.schema = field.value != nullptr ? kind.schema : nullptr;
    return field;
}

void Evaluator::add_value(const Found& found, QueryField& field) {
    const Match& match = found.match;
    const Kind* kind = match.kind;
    if (found.atom->test != Atom::Test::pair) {
        field.value = kind->size != 0 ? matcher_.value_of(*kind, match.holder) : nullptr;
    } else if (kind->id && kind->size != 0) {
        field.value = subject_.relations.try_get(match.holder.entity, kind->id, match.target);
    } else if (kind->id && match.target) {
        // A script keeps the value of `(Start, Position)` in a component of that name.
        const Kind* const type = catalog_.kind_of(Value{match.target});
        const std::string_view name =
            type != nullptr ? std::string_view(type->name) : subject_.names.get(match.target);
        kind = catalog_.find_kind('(' + kind->name + ',' + std::string(name) + ')');
        field.value = kind != nullptr ? matcher_.value_of(*kind, match.holder) : nullptr;
    }
    field.schema = field.value != nullptr ? kind->schema : nullptr;
}

} // namespace detail::query_text

QueryId QueryRow::variable(std::string_view name) const {
    return run_->variable(name);
}

QueryField QueryRow::field(std::size_t term) const {
    return run_->field(term);
}

} // namespace varve

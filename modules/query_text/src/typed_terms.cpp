#include "typed_terms.hpp"

#include <algorithm>

namespace varve::detail::query_text {
namespace {

// The atom's one kind, if the engine knows it and a source can have it only as the engine sees it.
const Kind* engine_kind(const Atom& atom, const Catalog& catalog) {
    if (atom.branches.size() != 1 || !atom.source.is_settable()) {
        return nullptr;
    }
    const Kind* const kind = atom.branches.front().kind;
    if (kind == nullptr || !kind->id || kind->role == Kind::Role::is_a || kind->is_about_slots() ||
        (atom.test != Atom::Test::component && atom.test != Atom::Test::pair)) {
        return nullptr;
    }
    const bool is_component = atom.test == Atom::Test::component;
    const bool has_own_value = kind->resource != nullptr && catalog.value_of(*kind).entity;
    return atom.branches.front().inherits == (is_component && kind->is_shared) &&
                   !(is_component && has_own_value)
               ? kind
               : nullptr;
}

bool is_plain_component(const Atom& atom, const Catalog& catalog) {
    return atom.test == Atom::Test::component && atom.up == nullptr &&
           engine_kind(atom, catalog) != nullptr;
}

// The term for a pair with one target, or with one at most.
std::optional<Term> targeted_term(const Clause& clause, const Catalog& catalog) {
    const Atom& atom = clause.atoms.front();
    const Kind* const relation = engine_kind(atom, catalog);
    if (relation == nullptr || atom.test != Atom::Test::pair || atom.up != nullptr ||
        clause.op == Operator::optional || atom.branches.front().is_reflexive) {
        return std::nullopt;
    }
    const RelationOptions options = catalog.subject.relations.options(relation->id);
    const bool has_target = static_cast<bool>(atom.second.value.entity);
    const bool has_one_at_most =
        atom.second.form == Operand::Form::all && options.exclusive && !options.transitive;
    if (atom.branches.front().is_transitive != options.transitive ||
        !(has_target || has_one_at_most)) {
        return std::nullopt;
    }
    return Term{relation->id, clause.op == Operator::require ? Use::related : Use::unrelated, 0,
                atom.second.value.entity};
}

// The term that passes a pointer to the clause's component.
std::optional<Term> data_term(const Clause& clause, const Catalog& catalog) {
    Atom atom = clause.atoms.front();
    const Kind* kind = engine_kind(atom, catalog);
    const bool is_optional = clause.op == Operator::optional;
    bool writes = clause.access == Access::out;
    if (kind == nullptr && !atom.climbs() && atom.branches.size() == 1) {
        // A write sees only an entity's own value of a shared component, as `T(self)` asks.
        atom.branches.front().inherits = true;
        kind = engine_kind(atom, catalog);
        writes = clause.access != Access::in;
        kind = writes ? kind : nullptr;
    }
    if (kind == nullptr || kind->size == 0 || atom.test != Atom::Test::component ||
        clause.op == Operator::exclude || clause.access == Access::none) {
        return std::nullopt;
    }
    if (atom.up != nullptr) {
        return is_optional && !writes && !atom.self && atom.up == &catalog.child_of() &&
                       !atom.descending
                   ? std::optional(Term{kind->id, Use::from_parent})
                   : std::nullopt;
    }
    writes = writes || (clause.access == Access::unstated && !kind->is_shared);
    const Use read = is_optional ? Use::optional_read : Use::read;
    return Term{kind->id, !writes ? read : is_optional ? Use::optional_write : Use::write};
}

[[noreturn]] void reject_untyped(const Clause& clause) {
    for (const Atom& atom : clause.atoms) {
        const Kind* const kind = atom.first.value.kind;
        if (kind != nullptr && !kind->id && kind->role == Kind::Role::ordinary &&
            kind->resource == nullptr) {
            reject(clause.place, kind->name + " is not registered in this world. Call "
                                              "world.component for it first.");
        }
    }
    reject(clause.place, "no typed query has a term like this. Run the query with each.");
}

} // namespace

bool add_filters(const Clause& clause, const Catalog& catalog, std::vector<Term>& terms) {
    // Two are kept for `add_visibility`.
    if (clause.source == no_index || clause.guards.any() ||
        terms.size() + clause.atoms.size() + 2 > limits::query_terms) {
        return false;
    }
    const Atom& lead = clause.atoms.front();
    if (lead.test == Atom::Test::exists) {
        return true;
    }
    const auto is_plain = [&](const Atom& atom) { return is_plain_component(atom, catalog); };
    if (clause.atoms.size() > 1) {
        if (!std::ranges::all_of(clause.atoms, is_plain)) {
            return false;
        }
        const auto group = static_cast<std::uint8_t>(terms.size());
        for (const Atom& atom : clause.atoms) {
            terms.push_back({atom.branches.front().kind->id, Use::any_of, group});
        }
        return true;
    }
    const bool has_any_pair = lead.test == Atom::Test::pair && lead.up == nullptr &&
                              lead.second.form == Operand::Form::any &&
                              engine_kind(lead, catalog) != nullptr;
    if (!has_any_pair && !is_plain(lead)) {
        return false;
    }
    const ComponentId id = lead.branches.front().kind->id;
    if (clause.op == Operator::require) {
        terms.push_back({id, has_any_pair ? Use::related : Use::with});
    } else if (clause.op == Operator::exclude) {
        terms.push_back({id, has_any_pair ? Use::unrelated : Use::without});
    }
    return true;
}

void add_visibility(const Program& program, Hidden hidden, const Catalog& catalog,
                    std::vector<Term>& terms) {
    const bool may_hide = hidden == Hidden::skip;
    if (catalog.prefab().id && !(may_hide && program.hides_prefabs)) {
        terms.push_back({catalog.prefab().id, Use::optional_read});
    }
    if (catalog.disabled().id && !(may_hide && program.hides_disabled)) {
        terms.push_back({catalog.disabled().id, Use::optional_read});
    }
}

DynamicQuery to_dynamic_query(const Program& program, const Catalog& catalog, World& world) {
    std::vector<Term> terms;
    bool cascades = false;
    for (const Clause& clause : program.clauses) {
        if (clause.source != this_variable) {
            reject_untyped(clause);
        }
        if (terms.size() + clause.atoms.size() + 2 > limits::query_terms) {
            reject(clause.place, "a typed query cannot have this many terms.");
        }
        std::optional<Term> term;
        if (clause.atoms.size() == 1) {
            term = data_term(clause, catalog);
            term = term ? term : targeted_term(clause, catalog);
        }
        if (term) {
            terms.push_back(*term);
        } else if (!add_filters(clause, catalog, terms)) {
            reject_untyped(clause);
        }
        cascades = cascades || clause.atoms.front().cascade;
    }
    if (program.clauses.empty()) {
        reject({}, "a typed query needs a term that is about $this.");
    }
    add_visibility(program, Hidden::skip, catalog, terms);
    const DynamicQuery query = world.query(terms);
    return cascades ? query.parents_first() : query;
}

} // namespace varve::detail::query_text

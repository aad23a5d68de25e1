#include <algorithm>

#include <varve/reflect/type.hpp>

#include "program.hpp"

namespace varve::detail::query_text {
namespace {

constexpr std::string_view definition_tag = "flecs.meta.Definition";

class Resolver {
public:
    Resolver(Catalog& catalog, Unknown unknown)
        : catalog_(catalog), subject_(catalog.subject), unknown_(unknown) {}

    Program run(const std::vector<TermSyntax>& terms) {
        for (std::size_t index = 0; index < terms.size(); ++index) {
            add(terms[index], index, program_.clauses);
        }
        return std::move(program_);
    }

private:
    void add(const TermSyntax& term, std::size_t index, std::vector<Clause>& clauses) {
        Clause clause{.op = term.op, .access = term.access, .term = index, .place = term.place};
        try {
            if (term.op >= Operator::and_from) {
                add_list(term, clauses);
                return;
            }
            for (const Condition& condition : term.alternatives) {
                clause.atoms.push_back(atom_for(condition));
            }
        } catch (const Error& error) {
            if (error.code() != Errc::invalid_component) {
                throw;
            }
            reject(term.place, error.what()); // Several C++ types have the name.
        }
        for (const TermSyntax& inner : term.scope) {
            add(inner, no_index, clause.scope);
        }
        if (term.scope.empty() && says_nothing(clause)) {
            return;
        }
        if (is_root_test(clause)) {
            clause.op = Operator::require;
            clause.atoms.front().second.form = Operand::Form::nobody;
        }
        if (!clause.atoms.empty() || !clause.scope.empty()) {
            clauses.push_back(std::move(clause));
        }
    }

    // `T()` and `$x == *` always hold, and set no variable.
    static bool says_nothing(const Clause& clause) noexcept {
        const Atom& atom = clause.atoms.front();
        return atom.source.form == Operand::Form::nobody ||
               (clause.op == Operator::require && clause.atoms.size() == 1 &&
                atom.test == Atom::Test::equals &&
                (atom.second.form == Operand::Form::all || atom.second.form == Operand::Form::any));
    }

    // `!(ChildOf, _)` is another way to write `(ChildOf, #0)`.
    [[nodiscard]] bool is_root_test(const Clause& clause) const {
        if (clause.op != Operator::exclude || clause.atoms.empty()) {
            return false;
        }
        const Atom& atom = clause.atoms.front();
        return atom.first.value.kind == &catalog_.child_of() && atom.source.is_settable() &&
               !atom.climbs() &&
               (atom.second.form == Operand::Form::any || atom.second.form == Operand::Form::all);
    }

    // `and|Type` and its like stand for a term for each id of the entity.
    void add_list(const TermSyntax& term, std::vector<Clause>& clauses) {
        const Condition& condition = term.alternatives.front();
        const Operand source = operand_for(condition.source);
        const Value list = operand_for(condition.first).value;
        const auto atom_of = [&](const Kind* kind, Entity target) {
            Atom atom{.test = target ? Atom::Test::pair : Atom::Test::component,
                      .source = source,
                      .first = {Operand::Form::fixed, {{}, kind}}};
            if (target) {
                atom.second = {Operand::Form::fixed, {target}};
            }
            if (kind != nullptr) {
                atom.first.value = catalog_.value_of(*kind);
                atom.branches.push_back({kind, kind->is_shared && !condition.source.self});
            }
            return atom;
        };
        std::vector<Atom> atoms;
        for (const ComponentId id : subject_.components(list.entity)) {
            if (is_passed_on(id)) {
                atoms.push_back(atom_of(&catalog_.kind_of(id), {}));
            }
        }
        for (const ComponentId id : subject_.relations.of(list.entity)) {
            for (const Entity target : subject_.relations.targets(list.entity, id)) {
                if (is_passed_on(id) && atoms.size() <= most_terms) {
                    atoms.push_back(atom_of(&catalog_.kind_of(id), target));
                }
            }
        }
        listed_ += atoms.size();
        if (listed_ > most_terms) {
            throw Problem{term.place,
                          "the lists of a query cannot have more than " +
                              std::to_string(most_terms) + " ids.",
                          {},
                          Errc::limit_reached};
        }
        if (!list) {
            atoms.push_back(atom_of(nullptr, {}));
        }
        add_listed(term, source, std::move(atoms), clauses);
    }

    static void add_listed(const TermSyntax& term, const Operand& source, std::vector<Atom> atoms,
                           std::vector<Clause>& clauses) {
        Clause clause{.access = Access::none, .place = term.place, .once = true};
        if (atoms.empty() && source.form == Operand::Form::variable) {
            clause.atoms = {{.source = source}};
            clauses.push_back(clause);
        } else if (!atoms.empty() && term.op == Operator::or_from) {
            clause.atoms = std::move(atoms);
            clauses.push_back(clause);
        } else {
            clause.op = term.op == Operator::not_from ? Operator::exclude : Operator::require;
            for (Atom& atom : atoms) {
                clause.atoms = {std::move(atom)};
                clauses.push_back(clause);
            }
        }
    }

    bool is_passed_on(ComponentId id) {
        const Kind& kind = catalog_.kind_of(id);
        return kind.role == Kind::Role::ordinary &&
               (subject_.info(id).on_instantiate != OnInstantiate::skip || inherits(kind));
    }

    Atom atom_for(const Condition& condition) {
        Atom atom{.source = operand_for(condition.source)};
        if (condition.form == Condition::Form::contains) {
            atom.test = Atom::Test::contains;
            atom.text = condition.second.text;
        } else if (condition.form == Condition::Form::equals) {
            atom.test = Atom::Test::equals;
            atom.second = operand_for(condition.second);
        } else {
            resolve_id(condition, atom);
            resolve_traversal(condition, atom);
        }
        return atom;
    }

    void resolve_id(const Condition& condition, Atom& atom) {
        const bool is_pair = condition.second.form != Word::Form::absent;
        if (const Kind* const folded = folded_trait(condition)) {
            atom.test = Atom::Test::component;
            atom.first = {Operand::Form::fixed, catalog_.value_of(*folded)};
        } else if (resolve_member(condition.first, atom)) {
            atom.second = is_pair ? operand_for(condition.second) : Operand{Operand::Form::any};
        } else {
            atom.test = is_pair ? Atom::Test::pair : Atom::Test::component;
            atom.first = operand_for(condition.first);
            if (is_pair) {
                atom.second = target_for(condition.second, atom.first.value);
            }
        }
        const Kind* const kind = atom.first.value.kind;
        if (atom.test == Atom::Test::pair && atom.second.form == Operand::Form::nobody &&
            kind != &catalog_.child_of()) {
            reject(condition.second.place, "only ChildOf and members can have the target '#0'.");
        }
        if (atom.test == Atom::Test::component && kind != nullptr) {
            program_.hides_prefabs = program_.hides_prefabs && kind != &catalog_.prefab();
            program_.hides_disabled = program_.hides_disabled && kind != &catalog_.disabled();
        }
        if (condition.source.form == Word::Form::absent && !condition.source.self &&
            !condition.source.up && is_singleton(atom)) {
            atom.source = {Operand::Form::fixed, atom.first.value};
        }
        add_branches(condition, atom);
    }

    // A script keeps `(OnInstantiate, Inherit)` as one tag.
    const Kind* folded_trait(const Condition& condition) {
        return condition.first.form == Word::Form::name && condition.second.form == Word::Form::name
                   ? catalog_.find_kind("flecs.core." + condition.first.text + '.' +
                                        condition.second.text)
                   : nullptr;
    }

    // A script's type is a singleton only if it says so. It may hold its own value all the same.
    bool is_singleton(const Atom& atom) {
        const Value type = atom.first.value;
        if (catalog_.has_trait(type, "flecs.core.Singleton")) {
            return true;
        }
        return atom.test != Atom::Test::pair && type.kind != nullptr &&
               type.kind->resource != nullptr && !catalog_.has_trait(type, definition_tag) &&
               (!type.kind->id ||
                subject_.count(subject_.unhidden({{type.kind->id, Use::present}})) == 0);
    }

    bool resolve_member(const Word& word, Atom& atom) {
        const std::string_view name = word.text;
        if (word.form != Word::Form::name || catalog_.find_kind(name) != nullptr) {
            return false;
        }
        // A component's name is no longer than that.
        for (std::size_t dot = name.rfind('.', limits::name_size);
             dot != std::string_view::npos && dot != 0; dot = name.rfind('.', dot - 1)) {
            const Kind* const kind = catalog_.find_kind(name.substr(0, dot));
            const std::optional<Type> type = Type::from(kind != nullptr ? kind->schema : nullptr);
            if (!type || type->fields().empty()) {
                continue;
            }
            const std::optional<std::size_t> offset = offset_of(*type, word, dot + 1);
            if (offset) {
                atom.test = Atom::Test::member;
                atom.first = {Operand::Form::fixed, catalog_.value_of(*kind)};
                atom.member_offset = *offset;
                atom.text = name;
            }
            return offset.has_value();
        }
        return false;
    }

    std::optional<std::size_t> offset_of(const Type& whole, const Word& word, std::size_t at) {
        const Type* type = &whole;
        std::size_t offset = 0;
        while (at <= word.text.size()) {
            const std::size_t end = std::min(word.text.find('.', at), word.text.size());
            const std::string part = word.text.substr(at, end - at);
            const Field* const field = type->find_field(part);
            if (field == nullptr) {
                if (unknown_ == Unknown::matches_nothing || catalog_.find(word.text)) {
                    return std::nullopt;
                }
                NearestName nearest(part);
                for (const Field& other : type->fields()) {
                    nearest.consider(other.name);
                }
                reject(word.place, type->name() + " has no member '" + part + "'.",
                       nearest.best().empty() ? "" : word.text.substr(0, at) + nearest.best());
            }
            type = &field->type;
            offset += field->offset;
            at = end + 1;
        }
        if (type->kind() != TypeKind::entity) {
            reject(word.place, "'" + word.text + "' is of type " + type->name() +
                                   ", and only a member that is an entity can be matched.");
        }
        return offset;
    }

    void add_branches(const Condition& condition, Atom& atom) {
        if (atom.first.form != Operand::Form::fixed) {
            atom.branches.emplace_back();
            return;
        }
        const Value first = atom.first.value;
        const auto add_branch = [&](const Kind* kind) {
            if (kind != nullptr) {
                atom.branches.push_back({kind, inherits(*kind)});
            }
        };
        if (const Kind* const slot =
                atom.test == Atom::Test::pair ? catalog_.as_slot(first) : nullptr) {
            atom.first.value.kind = slot;
            add_branch(slot);
            return;
        }
        add_branch(first.kind);
        if (first.entity && catalog_.is_a().id && !condition.first.self &&
            atom.test != Atom::Test::member) {
            std::ranges::for_each(derived_from(first.entity), add_branch);
        }
        if (atom.test != Atom::Test::pair || condition.second.self ||
            atom.second.form == Operand::Form::any || atom.source.form == Operand::Form::any) {
            return;
        }
        for (Branch& branch : atom.branches) {
            const Kind& kind = *branch.kind;
            const Value relation = catalog_.value_of(kind);
            branch.is_reflexive = kind.role == Kind::Role::is_a ||
                                  catalog_.has_trait(relation, "flecs.core.Reflexive");
            branch.is_transitive = kind.role == Kind::Role::is_a ||
                                   (kind.id && subject_.relations.options(kind.id).transitive) ||
                                   catalog_.has_trait(relation, "flecs.core.Transitive");
        }
    }

    // It is kept, since a prefab may have millions of instances to look through.
    const std::vector<const Kind*>& derived_from(Entity base) {
        const auto [at, is_new] = derived_.try_emplace(base);
        if (is_new) {
            for (const Entity heir :
                 subject_.relations.reachable_sources(base, catalog_.is_a().id)) {
                if (const Kind* const kind = catalog_.kind_of(Value{heir})) {
                    at->second.push_back(kind);
                }
            }
        }
        return at->second;
    }

    bool inherits(const Kind& kind) const {
        return kind.is_shared ||
               catalog_.has_trait(catalog_.value_of(kind), "flecs.core.OnInstantiate.Inherit");
    }

    void resolve_traversal(const Condition& condition, Atom& atom) {
        const Word& source = condition.source;
        atom.self = source.self || !source.up;
        atom.cascade = source.cascade;
        atom.descending = source.descending;
        if (source.up) {
            atom.up = &catalog_.child_of();
        }
        if (condition.relation.form != Word::Form::absent) {
            static const Kind unused_relation;
            const Kind* const relation = operand_for(condition.relation).value.kind;
            atom.up = relation != nullptr ? relation : &unused_relation;
        }
        for (Branch& branch : atom.branches) {
            branch.inherits =
                branch.inherits && atom.up != &catalog_.is_a() && (source.up || !source.self);
        }
    }

    // An enum's constants are found below it.
    Operand target_for(const Word& word, Value relation) {
        if (word.form == Word::Form::name && (catalog_.has_trait(relation, definition_tag) ||
                                              catalog_.has_trait(relation, "flecs.core.OneOf"))) {
            if (const Entity constant = subject_.names.find(relation.entity, word.text)) {
                return {Operand::Form::fixed, {constant}};
            }
        }
        return operand_for(word);
    }

    Operand operand_for(const Word& word) {
        switch (word.form) {
        case Word::Form::absent:
            return {Operand::Form::variable, {}, "this"};
        case Word::Form::variable:
            return {Operand::Form::variable, {}, word.text, word.lookup};
        case Word::Form::all:
            return {Operand::Form::all};
        case Word::Form::any:
            return {Operand::Form::any};
        case Word::Form::nobody:
            return {Operand::Form::nobody};
        case Word::Form::name:
        case Word::Form::string:
            break;
        }
        const Value value = catalog_.find(word.text);
        if (!value && word.form == Word::Form::name && unknown_ == Unknown::is_an_error) {
            reject(word.place, "no component or entity is named '" + word.text + "'.",
                   catalog_.suggest(word.text));
        }
        return {Operand::Form::fixed, value};
    }

    Catalog& catalog_;
    const Subject& subject_;
    Unknown unknown_;
    Program program_;
    EntityMap<std::vector<const Kind*>> derived_;
    std::size_t listed_ = 0;
};

} // namespace

Program resolve(const Compiled& query, Catalog& catalog, Unknown unknown) {
    return Resolver(catalog, unknown).run(query.syntax);
}

} // namespace varve::detail::query_text

#include "sources.hpp"

#include <algorithm>
#include <unordered_set>

namespace varve::detail::query_text {
namespace {

constexpr std::uint64_t steps_to_open_a_scan = 16;

} // namespace

template <class F>
bool Sources::each_source(const Kind& relation, Entity target, F visit) {
    const auto try_source = [&](Entity source) {
        budget_.spend();
        return visit(source);
    };
    const EntityRange direct = links_.sources(relation, target);
    if (relation.role != Kind::Role::slot_of) {
        return std::all_of(direct.begin(), direct.end(), try_source);
    }
    // Whatever was copied from a slot may be one too.
    std::vector<Entity> parts(direct.begin(), direct.end());
    EntitySet seen(parts.begin(), parts.end());
    for (std::size_t next = 0; next < parts.size(); ++next) {
        for (const Entity copy : links_.sources(catalog_.is_a(), parts[next])) {
            budget_.spend();
            if (seen.insert(copy).second) {
                parts.push_back(copy);
            }
        }
    }
    return std::ranges::all_of(parts, try_source);
}

bool Sources::each(const Atom& atom, const Pattern& pattern, const Visit& visit) {
    if (atom.test == Atom::Test::equals && pattern.second.form == Want::Form::one) {
        return !pattern.second.value || visit(pattern.second.value);
    }
    if (atom.branches.empty() && atom.first.form != Operand::Form::absent) {
        return true;
    }
    const Kind* const kind =
        pattern.first.form == Want::Form::one ? catalog_.kind_of(pattern.first.value) : nullptr;
    if (needs_all(atom, pattern, kind)) {
        return each_of_scan({}, visit);
    }
    const Branch& lead = atom.branches.front();
    const bool is_one_list = atom.branches.size() == 1 && !atom.climbs() && kind != nullptr &&
                             (atom.test != Atom::Test::pair ||
                              (pattern.second.form == Want::Form::one && !lead.is_reflexive));
    std::unordered_set<Value, HashValue> seen;
    const Visit once = [&](Value value) { return !seen.insert(value).second || visit(value); };
    for (const Branch& branch : atom.branches) {
        if (!each_with_heirs(atom, branch, pattern, is_one_list ? visit : once)) {
            return false;
        }
    }
    return true;
}

// No index lists the entities by their names' parts, or those that have some parent or component.
bool Sources::needs_all(const Atom& atom, const Pattern& pattern, const Kind* kind) noexcept {
    if (atom.branches.empty()) {
        return true;
    }
    const bool is_kind_open = pattern.first.form != Want::Form::one;
    if (atom.test != Atom::Test::pair) {
        return is_kind_open;
    }
    if (pattern.second.form == Want::Form::one) {
        return false;
    }
    for (const Branch& branch : atom.branches) {
        if (branch.is_reflexive && !atom.reflects_sources_only) {
            return true;
        }
    }
    return is_kind_open || (kind != nullptr && kind->role == Kind::Role::child_of);
}

bool Sources::each_of_scan(std::vector<Term> terms, const Visit& visit) {
    budget_.spend(steps_to_open_a_scan);
    return subject_.scan(subject_.unhidden(std::move(terms)), [&](std::span<const Entity> run) {
        for (const Entity entity : run) {
            budget_.spend();
            if (!visit({entity})) {
                return false;
            }
        }
        return true;
    });
}

bool Sources::each_with_heirs(const Atom& atom, const Branch& branch, const Pattern& pattern,
                              const Visit& visit) {
    std::vector<const Kind*> downwards;
    if (atom.up != nullptr) {
        downwards.push_back(atom.up);
    }
    if (branch.inherits) {
        downwards.push_back(&catalog_.is_a());
    }
    if (downwards.empty()) {
        return each_holder(atom, branch, pattern, visit);
    }
    std::vector<Entity> holders;
    const Visit note = [&](Value holder) {
        holders.push_back(holder.entity);
        return visit(holder);
    };
    return each_holder(atom, branch, pattern, note) &&
           each_below(std::move(holders), downwards, visit);
}

bool Sources::each_holder(const Atom& atom, const Branch& branch, const Pattern& pattern,
                          const Visit& visit) {
    if (pattern.first.form != Want::Form::one) {
        for (const Kind* relation : catalog_.relations()) {
            if (!each_related(branch, *relation, pattern.second, visit)) {
                return false;
            }
        }
        return true;
    }
    const Kind* const kind =
        branch.kind != nullptr ? branch.kind : catalog_.kind_of(pattern.first.value);
    if (kind == nullptr) {
        return true;
    }
    if (atom.test == Atom::Test::pair) {
        return each_related(branch, *kind, pattern.second, visit);
    }
    if (atom.test == Atom::Test::member && pattern.second.form == Want::Form::one) {
        return each_by_member(atom, pattern.second.value.entity, visit);
    }
    return each_owner(*kind, visit);
}

bool Sources::each_owner(const Kind& kind, const Visit& visit) {
    if (kind.resource != nullptr) {
        const Value type = catalog_.value_of(kind);
        if (type.entity && !subject_.owns_enabled(type.entity, kind.id) && !visit(type)) {
            return false;
        }
    }
    return !kind.id || each_of_scan({{kind.id, Use::with}}, visit);
}

bool Sources::each_by_member(const Atom& atom, Entity target, const Visit& visit) {
    const auto [at, is_new] = members_.try_emplace(atom.index);
    MemberIndex& index = at->second;
    if (is_new) {
        const Kind& kind = *atom.branches.front().kind;
        each_owner(kind, [&](Value owner) {
            if (const Entity member = matcher_.member_of(atom, matcher_.value_of(kind, owner))) {
                index[member].push_back(owner);
            }
            return true;
        });
    }
    for (const Value owner : index[target]) {
        budget_.spend();
        if (!visit(owner)) {
            return false;
        }
    }
    return true;
}

bool Sources::each_related(const Branch& branch, const Kind& relation, const Want& target,
                           const Visit& visit) {
    budget_.spend();
    if (target.form == Want::Form::one) {
        const Entity goal = target.value.entity;
        if (!goal || (branch.is_reflexive && !visit(target.value))) {
            return !goal;
        }
        if (branch.is_transitive) {
            const Kind* const only[] = {&relation};
            return each_below({goal}, only, visit);
        }
        return each_source(relation, goal, [&](Entity source) { return visit({source}); });
    }
    if (!relation.id) {
        return true;
    }
    // The pairs come by source.
    const bool has_both_ends =
        relation.role == Kind::Role::slot_of || subject_.relations.options(relation.id).symmetric;
    std::vector<Entity> ends;
    budget_.spend(subject_.size() / 16);
    subject_.relations.each(relation.id, [&](Entity source, Entity other, const void* /*value*/) {
        budget_.spend();
        if (ends.empty() || ends.back() != source) {
            ends.push_back(source);
        }
        if (has_both_ends) {
            ends.push_back(other);
        }
    });
    for (const Entity end : ends) {
        if (!visit({end})) {
            return false;
        }
    }
    return true;
}

// Breadth first. A top is visited only if it lies below one.
bool Sources::each_below(std::vector<Entity> tops, std::span<const Kind* const> relations,
                         const Visit& visit) {
    EntitySet seen;
    const auto reach = [&](Entity source) {
        if (!seen.insert(source).second) {
            return true;
        }
        tops.push_back(source);
        return visit({source});
    };
    for (std::size_t next = 0; next < tops.size(); ++next) {
        for (const Kind* relation : relations) {
            if (!each_source(*relation, tops[next], reach)) {
                return false;
            }
        }
    }
    return true;
}

} // namespace varve::detail::query_text

#include "matcher.hpp"

#include <algorithm>
#include <cstring>

#include <varve/detail/spelling.hpp>

namespace varve::detail::query_text {
namespace {

// Letters of ASCII match in either case.
bool contains_text(std::string_view name, std::string_view part) noexcept {
    const auto same = [](char left, char right) { return to_lower(left) == to_lower(right); };
    return std::search(name.begin(), name.end(), part.begin(), part.end(), same) != name.end();
}

} // namespace

void Matcher::collect(const Atom& atom, const Pattern& pattern, Value source,
                      std::vector<Match>& out) {
    budget_.spend();
    if (!source) {
        return;
    }
    if (atom.first.form == Operand::Form::absent) {
        if (passes(atom, pattern, source)) {
            out.emplace_back();
        }
        return;
    }
    for (std::size_t index = 0; index < atom.branches.size(); ++index) {
        const Search search{atom, atom.branches[index], pattern, memo_for(atom, index, pattern),
                            out};
        if (atom.up == nullptr) {
            find_inherited(search, source);
        } else if (!atom.self || !find_own(search, source)) {
            find_above(search, source.entity);
        }
    }
}

bool Matcher::passes(const Atom& atom, const Pattern& pattern, Value source) const {
    if (atom.test == Atom::Test::equals) {
        return pattern.second.form == Want::Form::one ? pattern.second.value == source
                                                      : pattern.second.form != Want::Form::nobody;
    }
    if (atom.test == Atom::Test::contains) {
        const std::string_view name =
            source.entity ? subject_.names.get(source.entity) : source.kind->name;
        budget_.spend(name.size() * atom.text.size() / 256);
        return contains_text(name, atom.text);
    }
    const auto is_hidden_by = [&](const Kind& tag) {
        return subject_.owns_enabled(source.entity, tag.id);
    };
    return atom.source.variable != this_variable ||
           !((program_.hides_prefabs && is_hidden_by(catalog_.prefab())) ||
             (program_.hides_disabled && is_hidden_by(catalog_.disabled())));
}

Matcher::Memo* Matcher::memo_for(const Atom& atom, std::size_t branch, const Pattern& pattern) {
    if (atom.up == nullptr && !atom.branches[branch].inherits &&
        !atom.branches[branch].is_transitive) {
        return nullptr;
    }
    memos_[atom.index].resize(atom.branches.size());
    Memo& memo = memos_[atom.index][branch];
    if (memo.pattern != pattern) {
        memo.pattern = pattern;
        memo.bases.forget();
        memo.ancestors.forget();
        memo.chains.forget();
    }
    return &memo;
}

bool Matcher::would_find(const Search& search, bool (Matcher::*find)(const Search&, Value),
                         Entity at) {
    const std::size_t before = search.out.size();
    const bool found = (this->*find)(search, {at});
    search.out.resize(before);
    return found;
}

void Matcher::find_above(const Search& search, Entity source) {
    const Climber::Test has_it = [this, &search](Entity ancestor) {
        return would_find(search, &Matcher::find_inherited, ancestor);
    };
    const Kind& relation = *search.atom.up;
    links_.each_target(relation, source, [&](Entity target) {
        const Entity found = search.memo->ancestors.find(target, relation, has_it, links_, budget_);
        return !found || !find_inherited(search, {found});
    });
}

// As in a typed query, a component that is disabled hides the one that a base has.
bool Matcher::find_inherited(const Search& search, Value holder) {
    if (find_own(search, holder)) {
        return true;
    }
    const bool is_pair = search.atom.test == Atom::Test::pair;
    if (!search.branch.inherits ||
        (!is_pair && subject_.owns(holder.entity, search.branch.kind->id))) {
        return false;
    }
    const Climber::Test has_it = [this, &search](Entity base) {
        return search.atom.test == Atom::Test::pair ? would_find(search, &Matcher::find_own, base)
                                                    : subject_.owns(base, search.branch.kind->id);
    };
    Entity found;
    links_.each_target(catalog_.is_a(), holder.entity, [&](Entity base) {
        found = search.memo->bases.find(base, catalog_.is_a(), has_it, links_, budget_);
        return !found;
    });
    return found && find_own(search, {found});
}

bool Matcher::find_own(const Search& search, Value holder) {
    budget_.spend();
    const std::size_t before = search.out.size();
    const Want& first = search.pattern.first;
    const Kind* kind = search.branch.kind;
    if (kind == nullptr && first.form == Want::Form::one) {
        kind = catalog_.kind_of(first.value);
        if (kind == nullptr) {
            return false;
        }
    }
    if (search.atom.test == Atom::Test::member) {
        find_member(search, holder);
    } else if (search.atom.test == Atom::Test::pair) {
        kind != nullptr ? find_pairs(search, *kind, holder) : find_any_pairs(search, holder);
    } else if (kind == nullptr) {
        find_components(search, holder);
    } else if (subject_.owns_enabled(holder.entity, kind->id) ||
               (kind->resource != nullptr && catalog_.value_of(*kind) == holder)) {
        search.out.push_back({kind, {}, holder});
    }
    return search.out.size() != before;
}

const void* Matcher::value_of(const Kind& kind, Value holder) {
    if (subject_.owns_enabled(holder.entity, kind.id)) {
        return subject_.try_get(holder.entity, kind.id);
    }
    if (kind.resource == nullptr || catalog_.value_of(kind) != holder) {
        return nullptr;
    }
    if (kind.id) {
        return subject_.try_resource(kind.id);
    }
    // It is looked up again, since a callback may have removed it.
    const std::vector<StoredResource> resources = subject_.resources();
    const auto found = std::ranges::find(resources, kind.name, &StoredResource::name);
    return found != resources.end() ? found->value : nullptr;
}

void Matcher::find_components(const Search& search, Value holder) {
    std::vector<const Kind*> kinds;
    for (const ComponentId id : subject_.components(holder.entity)) {
        budget_.spend();
        if (const Kind& kind = catalog_.kind_of(id); kind.role != Kind::Role::bookkeeping) {
            kinds.push_back(&kind);
        }
    }
    const Kind* const itself = catalog_.kind_of(holder);
    if (itself != nullptr && itself->resource != nullptr &&
        std::ranges::find(kinds, itself) == kinds.end()) {
        kinds.push_back(itself);
    }
    if (search.pattern.first.form == Want::Form::any && !kinds.empty()) {
        kinds.assign(1, nullptr);
    }
    for (const Kind* kind : kinds) {
        search.out.push_back({kind, {}, holder});
    }
}

Entity Matcher::member_of(const Atom& atom, const void* component) const {
    Entity member;
    if (component != nullptr) {
        std::memcpy(&member, static_cast<const std::byte*>(component) + atom.member_offset,
                    sizeof member);
    }
    return subject_.alive(member) ? member : Entity{};
}

void Matcher::find_member(const Search& search, Value holder) {
    const void* const component = value_of(*search.branch.kind, holder);
    const Entity member = member_of(search.atom, component);
    const Want& want = search.pattern.second;
    if (want.form == Want::Form::nobody
            ? component != nullptr && !member
            : member && (want.form != Want::Form::one || want.value.entity == member)) {
        search.out.push_back(
            {search.branch.kind, want.form != Want::Form::any ? member : Entity{}, holder});
    }
}

void Matcher::find_any_pairs(const Search& search, Value holder) {
    std::vector<Match>& out = search.out;
    const std::size_t before = out.size();
    budget_.spend(catalog_.relations().size());
    for (const Kind* relation : catalog_.relations()) {
        find_pairs(search, *relation, holder);
    }
    if (search.pattern.first.form != Want::Form::any) {
        return;
    }
    EntitySet targets;
    std::size_t kept = before;
    for (std::size_t index = before; index < out.size(); ++index) {
        if (targets.insert(out[index].target).second) {
            out[kept++] = {nullptr, out[index].target, holder};
        }
    }
    out.resize(kept);
}

bool Matcher::is_its_own_target(const Search& search, const Kind& relation, Entity entity) const {
    const auto is_implied = [&](Entity target) {
        return links_.is_implied(relation, entity, target);
    };
    return search.branch.is_reflexive && entity &&
           (!search.atom.reflects_sources_only ||
            !links_.each_target(relation, entity, is_implied));
}

void Matcher::find_pairs(const Search& search, const Kind& relation, Value holder) {
    const Want& want = search.pattern.second;
    const Entity source = holder.entity;
    if (want.form == Want::Form::nobody) {
        if (source && !subject_.hierarchy.parent(source)) {
            search.out.push_back({&relation, {}, holder});
        }
        return;
    }
    const bool reflects = (want.form != Want::Form::one || want.value.entity == source) &&
                          is_its_own_target(search, relation, source);
    if (reflects) {
        search.out.push_back({&relation, source, holder});
    }
    if (want.form == Want::Form::one) {
        const Entity target = want.value.entity;
        if (reflects || !target) {
            return;
        }
        if (links_.has(relation, source, target) && !links_.is_implied(relation, source, target)) {
            search.out.push_back({&relation, target, holder});
            return;
        }
    }
    if (search.branch.is_transitive) {
        find_chains(search, relation, holder);
    } else if (want.form != Want::Form::one) {
        links_.each_target(relation, source, [&](Entity target) {
            budget_.spend();
            if (links_.is_implied(relation, source, target) || (reflects && target == source)) {
                return true;
            }
            const bool wants_each = want.form == Want::Form::each;
            search.out.push_back({&relation, wants_each ? target : Entity{}, holder});
            return wants_each;
        });
    }
}

void Matcher::find_chains(const Search& search, const Kind& relation, Value holder) {
    const Entity source = holder.entity;
    if (search.pattern.second.form == Want::Form::one) {
        const Entity goal = search.pattern.second.value.entity;
        const Climber::Test is_goal = [goal](Entity entity) { return entity == goal; };
        links_.each_target(relation, source, [&](Entity link) {
            if (links_.is_implied(relation, source, link) ||
                !search.memo->chains.find(link, relation, is_goal, links_, budget_)) {
                return true;
            }
            search.out.push_back({&relation, goal, holder, link});
            return false;
        });
        return;
    }
    // Breadth first, with the matches as the queue.
    EntitySet seen;
    if (is_its_own_target(search, relation, source)) {
        seen.insert(source);
    }
    std::size_t next = search.out.size();
    for (Entity from = source;; from = search.out[next++].target) {
        links_.each_target(relation, from, [&](Entity target) {
            budget_.spend(2);
            if (!(from == source && links_.is_implied(relation, source, target)) &&
                seen.insert(target).second) {
                search.out.push_back({&relation, target, holder});
            }
            return true;
        });
        if (next == search.out.size()) {
            return;
        }
    }
}

} // namespace varve::detail::query_text

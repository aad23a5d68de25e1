#include "model/matching.hpp"

#include <algorithm>

#include "model/links.hpp"

namespace varve::model {
namespace {

bool is_related(const Model& model, const Being& being, const Condition& term) {
    return term.target ? leads(model, being.id, term.kind, term.target)
                       : !ends(model, being.id, term.kind, Way::targets).empty();
}

bool satisfies(const Model& model, const Being& being, const Condition& term,
               std::span<const Condition> terms, Tick since) {
    switch (term.use) {
    case Use::read:
    case Use::write:
    case Use::with:
        return provider(model, being, term) != nullptr;
    case Use::optional_read:
    case Use::optional_write:
    case Use::from_parent:
        return true;
    case Use::without:
        return provider(model, being, term) == nullptr;
    case Use::any_of:
        return std::ranges::any_of(terms, [&](const Condition& other) {
            return other.use == Use::any_of && other.clause == term.clause &&
                   provider(model, being, other) != nullptr;
        });
    case Use::present:
        return owner(model, being, term.kind) != nullptr;
    case Use::related:
    case Use::unrelated:
        return is_related(model, being, term) == (term.use == Use::related);
    case Use::changed:
        return being.shows(term.kind) && being.values[term.kind]->changed > since;
    case Use::added:
        return being.shows(term.kind) && being.values[term.kind]->added > since;
    }
    return false;
}

} // namespace

const Being* owner(const Model& model, const Being& being, Kind kind) {
    if (being.values[kind]) {
        return &being;
    }
    if (kind == model.rules.shared) {
        for (const Entity base : ends(model, being.id, is_a, Way::targets)) {
            if (const Being* const found = owner(model, model.at(base), kind)) {
                return found;
            }
        }
    }
    return nullptr;
}

bool borrows(const Rules& rules, const Condition& term) {
    return term.use == Use::from_parent ||
           (term.passes() && !term.writes() && term.kind == rules.shared);
}

const Being* provider(const Model& model, const Being& being, const Condition& term) {
    if (term.use == Use::from_parent) {
        const Being* found = nullptr;
        for (const Being* above = model.find(being.parent); above != nullptr && found == nullptr;
             above = model.find(above->parent)) {
            found = provider(model, *above, {term.kind, Use::read});
        }
        return found;
    }
    const Being* const found = term.writes() ? &being : owner(model, being, term.kind);
    return found != nullptr && found->shows(term.kind) ? found : nullptr;
}

bool matches(const Model& model, const Being& being, std::span<const Condition> terms, Tick since) {
    for (const Kind hidden : {disabled, prefab}) {
        if (being.shows(hidden) && std::ranges::count(terms, hidden, &Condition::kind) == 0) {
            return false;
        }
    }
    return std::ranges::all_of(
        terms, [&](const Condition& term) { return satisfies(model, being, term, terms, since); });
}

bool matches(const Model& model, Entity entity, std::span<const Condition> terms, Tick since) {
    const Being* const being = model.find(entity);
    return being != nullptr && matches(model, *being, terms, since);
}

} // namespace varve::model

#include "model/model.hpp"

#include <algorithm>

#include "model/require.hpp"

namespace varve::model {
namespace {

bool satisfies(const Being& being, Condition term, std::span<const Condition> terms, Tick since) {
    switch (term.use) {
    case Use::read:
    case Use::write:
    case Use::with:
        return being.shows(term.kind);
    case Use::optional_read:
    case Use::optional_write:
        return true;
    case Use::without:
        return !being.shows(term.kind);
    case Use::any_of:
        return std::ranges::any_of(terms, [&](Condition other) {
            return other.use == Use::any_of && other.clause == term.clause &&
                   being.shows(other.kind);
        });
    case Use::present:
        return being.values[term.kind].has_value();
    case Use::changed:
        return being.shows(term.kind) && being.values[term.kind]->changed > since;
    case Use::added:
        return being.shows(term.kind) && being.values[term.kind]->added > since;
    }
    return false;
}

} // namespace

bool matches(const Being& being, std::span<const Condition> terms, Tick since) {
    if (being.shows(disabled) && std::ranges::count(terms, disabled, &Condition::kind) == 0) {
        return false;
    }
    return std::ranges::all_of(
        terms, [&](Condition term) { return satisfies(being, term, terms, since); });
}

void Model::issue(Entity id) {
    static const std::uint32_t first_slot = World().spawn().index();
    const std::size_t lowest =
        free_slots.empty() ? first_slot + newest.size() : *free_slots.begin();

    REQUIRE(id.index() == lowest, "issued", id, "while the lowest free slot is", lowest);

    Entity& previous = newest[id.index()];
    REQUIRE(id > previous, "issued", id, "after", previous);
    previous = id;
    free_slots.erase(id.index());
}

void Model::release(Entity id) {
    free_slots.insert(id.index());
    dead.push_back(id);
}

void Model::spawn(Entity id, std::span<const Part> parts) {
    beings[id.index()] = {id};
    for (const Part& part : parts) {
        set(id, part.kind, part.number);
        find(id, part.kind)->enabled = part.enabled;
    }
}

bool Model::destroy(Entity id) {
    if (find(id) == nullptr) {
        return false;
    }
    beings.erase(id.index());
    release(id);
    return true;
}

void Model::set(Entity id, Kind kind, int number) {
    add(id, kind);
    assign(id, kind, number);
}

void Model::add(Entity id, Kind kind) {
    std::optional<Value>& value = find(id)->values[kind];
    if (!value) {
        ++now;
        value = {.added = now, .changed = now};
    }
    value->enabled = true;
}

void Model::assign(Entity id, Kind kind, int number) {
    Value& value = *find(id, kind);
    value.number = is_tag(kind) ? 0 : number;
    value.changed = ++now;
}

bool Model::remove(Entity id, Kind kind) {
    if (find(id, kind) == nullptr) {
        return false;
    }
    find(id)->values[kind].reset();
    return true;
}

std::size_t Model::clear(Kind kind) {
    std::size_t removed = 0;
    for (const auto& [slot, being] : beings) {
        removed += remove(being.id, kind) ? 1U : 0U;
    }
    return removed;
}

Being* Model::find(Entity id) {
    const auto found = beings.find(id.index());
    return found != beings.end() && found->second.id == id ? &found->second : nullptr;
}

Value* Model::find(Entity id, Kind kind) {
    Being* const being = find(id);
    return being != nullptr && being->values[kind] ? &*being->values[kind] : nullptr;
}

std::optional<Errc> Model::error_without(Entity id) {
    return find(id) != nullptr ? std::nullopt : std::optional(Errc::dead_entity);
}

std::optional<Errc> Model::error_without(Entity id, Kind kind) {
    if (find(id, kind) != nullptr) {
        return std::nullopt;
    }
    return error_without(id).value_or(Errc::missing_component);
}

} // namespace varve::model

// One interface over typed and run-time queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/trial.hpp"

namespace varve::model {

/// A query that lacks a style uses `each` in its place.
enum class Style : std::uint8_t { each, each_span, range_for, uncached };

struct Window {
    /// For `related_to`: the relation with its id, and the target.
    std::optional<Condition> related;
    ComponentId relation;
    std::optional<int> group;
    std::optional<std::pair<std::size_t, std::size_t>> slice; // The first row and the count.

    [[nodiscard]] bool whole() const { return !related && !group && !slice; }
};

/// Gets one pointer for each data term, and returns false to abandon the run. Range-for then
/// breaks; the other styles throw `Abandoned`.
using Visit = std::function<bool(Entity, std::span<void* const>)>;

struct Abandoned {};

// Both are coarse, so that there are ties.
constexpr int sort_key(int number) {
    return number % 16;
}

constexpr int group_key(int number) {
    return number % 3 - 1;
}

/// Lookups and orderings use the first term, which must then be a read or written value.
class AnyQuery {
public:
    virtual ~AnyQuery() = default;

    [[nodiscard]] virtual bool offers(Style style) const = 0;
    virtual void run(Style style, const Window& window, const Visit& visit) = 0;
    [[nodiscard]] virtual std::size_t count(const Window& window) const = 0;
    [[nodiscard]] virtual bool contains(Entity entity) const = 0;
    [[nodiscard]] virtual const void* try_get(Entity entity) const = 0;
    virtual void sort() = 0;
    virtual void group() = 0;
    virtual void put_parents_first() = 0;

    std::vector<Condition> terms;
};

template <class Query>
Query narrowed(Query query, const Window& window) {
    if (window.group) {
        query = query.group(*window.group);
    }
    return window.slice ? query.slice(window.slice->first, window.slice->second) : query;
}

inline void visit_or_throw(const Visit& visit, Entity entity, std::span<void* const> values) {
    if (!visit(entity, values)) {
        throw Abandoned{};
    }
}

std::shared_ptr<AnyQuery> pick_typed_query(Trial& trial, Dice& dice);

std::vector<Condition> pick_terms(Trial& trial, Dice& dice);
std::shared_ptr<AnyQuery> make_dynamic_query(Trial& trial, std::vector<Condition> terms);

std::string describe(std::span<const Condition> terms);
std::vector<Term> real_terms(Trial& trial, std::span<const Condition> terms);

/// The rows of a new query with these terms, made read-only. They must be the model's matches.
std::vector<Entity> usual_order(Trial& trial, std::vector<Condition> terms);

} // namespace varve::model

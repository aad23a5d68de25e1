// Lists of ids, and the ids that a query visits.
#pragma once

#include <cstddef>
#include <ostream>
#include <vector>

#include <varve/varve.hpp>

namespace varve {

inline void PrintTo(Entity entity, std::ostream* out) {
    *out << to_string(entity);
}

} // namespace varve

namespace varve::test {

using Ids = std::vector<Entity>;

// More rows than two full pages hold, and not a multiple of a block.
inline constexpr int many = 9001;

Ids sorted(Ids ids);

// The same order on every run.
Ids shuffled(Ids ids);

Ids every_nth(const Ids& ids, std::size_t step);

// Out of line, so that the loops of every query need not inline a growing vector.
void append(Ids& ids, Entity entity);

// Runs the query, and returns what it visited in order.
template <class AnyQuery>
Ids visited(const AnyQuery& query) {
    Ids ids;
    query.each([&ids](Entity entity, auto&&...) { append(ids, entity); });
    return ids;
}

template <class AnyQuery>
Ids matches(const AnyQuery& query) {
    return sorted(visited(query));
}

// Spawns entities whose `Position::x` and `Velocity::x` count up from zero.
Ids spawn_movers(World& world, int count);

struct ReusedSlot {
    Entity stale;
    Entity successor; // Alive, with `Position{7, 7}`.
};

ReusedSlot reuse_a_slot(World& world);

} // namespace varve::test

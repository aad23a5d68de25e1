// What queries do for terms on relations, beyond testing each row for any pair.
#pragma once

#include "query/page_cursor.hpp"
#include "query/plan.hpp"

namespace varve::detail {

// Whether a live entity has the pair that the term names, or any pair if it names no target.
bool has_pair(const LinkedStore& store, const PlanTerm& term, Entity entity);

// Whether `find_sources` would be quicker than a scan, or must decide the order.
bool starts_from_pairs(const Plan& plan, const TableSource& tables) noexcept;

// Lists the only entities that can match. For one target they are in the order of its sources, and
// otherwise in the order that a scan would have.
void find_sources(LinkedStore& store, const Plan& plan, const TableSource& tables,
                  Vector<Entity>& sources);

// Drops the entities that fail a term with a target. Those from `find_sources` pass the first.
void filter_by_targets(const LinkedStore& store, const Plan& plan, Vector<Entity>& entities);

} // namespace varve::detail

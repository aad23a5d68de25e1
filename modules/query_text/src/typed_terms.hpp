// The part of the language that the engine of typed queries has.
#pragma once

#include <vector>

#include "program.hpp"

namespace varve::detail::query_text {

// Adds the filters that pass exactly the sources which the clause passes, if there are such and
// the clause gives one row for each. Returns whether it did.
bool add_filters(const Clause& clause, const Catalog& catalog, std::vector<Term>& terms);

// Whether a scan leaves out the prefabs and the disabled entities that the query hides from
// `$this`.
enum class Hidden : std::uint8_t { skip, visit };

// Adds what lets a scan see those of them that it is to visit.
void add_visibility(const Program& program, Hidden hidden, const Catalog& catalog,
                    std::vector<Term>& terms);

// Throws a `Problem` at the first clause that no typed query has.
DynamicQuery to_dynamic_query(const Program& program, const Catalog& catalog, World& world);

} // namespace varve::detail::query_text

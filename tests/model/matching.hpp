// What a query should make of an entity of the model.
#pragma once

#include <span>

#include "model/model.hpp"

namespace varve::model {

/// The entity itself if it has the component, or else the base that shares it, or null.
const Being* owner(const Model& model, const Being& being, Kind kind);

/// Whether the term can pass the value of another entity than the row's.
bool borrows(const Rules& rules, const Condition& term);

/// The entity whose enabled value the term sees, or null.
const Being* provider(const Model& model, const Being& being, const Condition& term);

/// `since` is when the query's last complete run began, or 0 before the first.
bool matches(const Model& model, const Being& being, std::span<const Condition> terms,
             Tick since = 0);

/// False for a dead entity.
bool matches(const Model& model, Entity entity, std::span<const Condition> terms, Tick since = 0);

} // namespace varve::model

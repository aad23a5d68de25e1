// Types, values and entities as the API writes them.
#pragma once

#include <varve/reflect.hpp>
#include <varve/snapshot.hpp>

#include "json.hpp"

namespace varve::detail::inspector {

void write_type(Json& json, const Type& type);

/// The members "value" and, if it was too large to give whole, "cut". It writes neither without a
/// schema or data.
void write_value_members(Json& json, const Schema* schema, const void* data);

/// The members "id", "name" and "hint", by which a person can tell the entity from others.
void write_label_members(Json& json, const Snapshot& snapshot, Entity entity);

/// An object of those, or null.
void write_label(Json& json, const Snapshot& snapshot, Entity entity);

} // namespace varve::detail::inspector

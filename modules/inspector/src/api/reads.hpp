// The routes that take a GET. Each writes the members of its answer, or throws a `Refusal`.
#pragma once

#include "json.hpp"
#include "reading.hpp"

namespace varve::detail::inspector {

void write_status(Reading& reading, Json& json);
void write_systems(Reading& reading, Json& json);
void write_memory(Reading& reading, Json& json);
void write_components(Reading& reading, Json& json);
void write_entities(Reading& reading, Json& json);
void write_entity(Reading& reading, Json& json);
void write_resources(Reading& reading, Json& json);
void write_query(Reading& reading, Json& json);
void write_map(Reading& reading, Json& json);
void write_diff(Reading& reading, Json& json);
void write_series(Reading& reading, Json& json);

} // namespace varve::detail::inspector

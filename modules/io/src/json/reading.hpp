// The steps of a load, once the loader has the entries.
#pragma once

#include "loader.hpp"
#include "json/entry_reader.hpp"
#include "json/meter.hpp"
#include "json/roster.hpp"
#include "json/value_reader.hpp"

namespace varve::detail::io::json {

struct Reading {
    Loader& loader;
    const EntryReader& entries;
    const Roster& roster;
    ValueReader values;
    Meter meter; // It counts each entity twice, and each pair once.
};

// Brings the entities alive with their components.
void read_rows(Reading& reading, Node sparse_order);

// Children, names and disabled components.
void read_details(Reading& reading);

void read_pairs(Reading& reading, Node section);

} // namespace varve::detail::io::json

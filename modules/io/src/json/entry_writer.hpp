#pragma once

#include <span>

#include "entry.hpp"
#include "json/printer.hpp"

namespace varve::detail::io::json {

// The sections "types" and "components".
void write_entries(std::span<const Entry> entries, Printer& out);

} // namespace varve::detail::io::json

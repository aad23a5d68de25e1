#pragma once

#include <cstddef>
#include <span>

#include "contents.hpp"
#include "loader.hpp"
#include "sink.hpp"

namespace varve::detail::io {

// `progress` may be empty.
void write_json(const Contents& contents, Sink& sink, const Progress& progress);

// The loader's world is a new one. It fills in the report's version, and does not commit.
void read_json(std::span<const std::byte> text, Loader& loader, const Progress& progress);

} // namespace varve::detail::io

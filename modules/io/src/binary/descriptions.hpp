// The part of a file that describes its types and its entries.
#pragma once

#include <span>
#include <vector>

#include "binary/frame_reader.hpp"
#include "binary/frame_writer.hpp"
#include "entry.hpp"

namespace varve::detail::io {

void write_entries(FrameWriter& out, std::span<const Entry* const> entries);
std::vector<Entry> read_entries(FrameReader& in, Budget& budget);

} // namespace varve::detail::io

// The binary format, which docs/file-format.md specifies.
#pragma once

#include <cstddef>

#include "contents.hpp"
#include "files.hpp"
#include "loader.hpp"
#include "sink.hpp"

namespace varve::detail::io {

// Whether it begins as a binary file does, a damaged one included.
bool is_binary(Input& input);

// About the size of an uncompressed save, without what strings and containers hold.
std::size_t estimate_size(const Contents& contents);

void write_binary(const Contents& contents, Sink& sink, const SaveOptions& options);
void write_delta(const Snapshot& before, const Snapshot& after, Sink& sink,
                 Compression compression);

// Both check all checksums before they give the loader anything, and neither commits.
void read_binary(Input& input, Loader& loader, const Progress& progress);
void read_delta(Input& input, Loader& loader, DeltaCheck verify);

} // namespace varve::detail::io

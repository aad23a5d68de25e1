#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "problem.hpp"

namespace varve::detail::io::json {

// The text of a UTF-8 or UTF-16 file as UTF-8 without a byte order mark, and with the capacity for
// `spare` more bytes. What was not valid is still not valid.
std::string decode_text(std::span<const std::byte> file, std::size_t spare, Budget& budget);

} // namespace varve::detail::io::json

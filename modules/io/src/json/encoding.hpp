#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "problem.hpp"

namespace varve::detail::io::json {

// What a text ends with if its UTF-16 file ends within a character: the start of a UTF-8 one.
inline constexpr std::string_view cut_character = "\xf0";

// The text of a UTF-8 or UTF-16 file as UTF-8 without a byte order mark, and with the capacity for
// `spare` more bytes. What was not valid is still not valid.
std::string decode_text(std::span<const std::byte> file, std::size_t spare, Budget& budget);

} // namespace varve::detail::io::json

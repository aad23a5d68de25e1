#pragma once

#include <cstddef>
#include <string_view>

namespace varve::detail::io::json {

// Arrays and objects within each other. A value takes two for each map among its types.
inline constexpr std::size_t nesting_limit = 256;

// Refuses the first fault in a text with its place and cause, neither of which simdjson tells.
// Returns if the text is JSON.
void explain_syntax(std::string_view text);

} // namespace varve::detail::io::json

#pragma once

#include <string>
#include <string_view>

namespace varve::command {

/// The text with a JSON escape, such as `\u001b`, for each character that would steer a terminal:
/// controls, line breaks and changes of direction. A byte that is not UTF-8 becomes `\ufffd`.
///
/// So JSON on one line keeps its meaning.
[[nodiscard]] std::string printable(std::string_view text);

} // namespace varve::command

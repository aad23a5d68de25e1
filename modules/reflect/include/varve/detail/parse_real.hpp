#pragma once

#include <optional>
#include <string_view>

namespace varve::detail {

// The whole text as a finite number, whatever the locale.
[[nodiscard]] std::optional<double> parse_real(std::string_view text);

} // namespace varve::detail

// The routes that take a POST.
#pragma once

#include <string_view>

#include "exchange.hpp"
#include "game/mailbox.hpp"

namespace varve::detail::inspector {

[[nodiscard]] bool is_edit(std::string_view path);

/// Parses the body here, so that the program's thread need not. Throws a `Refusal` if it is wrong.
[[nodiscard]] Edit parse_edit(const Request& request);

} // namespace varve::detail::inspector

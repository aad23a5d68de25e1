#pragma once

#include <string_view>

#include "exchange.hpp"

namespace varve::detail::inspector {

/// One of the page's files. Throws a `Refusal` if there is none.
[[nodiscard]] Response page_file(std::string_view path);

} // namespace varve::detail::inspector

#pragma once

#include <functional>
#include <string_view>

#include <varve/query_text.hpp>

#include "reading.hpp"

namespace varve::detail::inspector {

/// A request's text query, within the request's time. Both throw a `Refusal` if it fails.
[[nodiscard]] TextQuery compile_query(const Snapshot& snapshot, std::string_view text);
void run_query(const Reading& reading, const TextQuery& query,
               const std::function<bool(const QueryRow&)>& callback);

} // namespace varve::detail::inspector

#pragma once

#include <varve/result.hpp>

#include "relation/links.hpp"

namespace varve::detail {

// Checks every invariant of the links of a sound store, and reports the first that is broken.
Result<void> audit_links(const LinkedStore& store);

} // namespace varve::detail

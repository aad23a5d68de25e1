#pragma once

#include <varve/result.hpp>

#include "storage/store.hpp"

namespace varve::detail {

// Checks every invariant of the storage, and reports the first that is broken.
Result<void> audit(const Store& store);

} // namespace varve::detail

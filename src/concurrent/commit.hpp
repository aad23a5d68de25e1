#pragma once

#include <varve/result.hpp>

namespace varve::detail {

class Draft;

// Ends the transaction, whether it succeeds, fails or throws.
Result<void> commit_draft(Draft& draft);

} // namespace varve::detail

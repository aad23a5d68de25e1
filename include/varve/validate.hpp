#pragma once

#include <varve/result.hpp>

namespace varve {

class World;

/// Audits every internal invariant, and fails with `Errc::corrupt` at the first broken one.
///
/// It reads the whole world, so it is meant for tests and debugging.
Result<void> validate(const World& world);

} // namespace varve

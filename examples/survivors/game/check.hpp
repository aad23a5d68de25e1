#pragma once

#include <varve/varve.hpp>

namespace survivors {

/// Whether the entities that components refer to are what the systems take them for. A script, a
/// save or the inspector can get that wrong.
varve::Result<void> check(const varve::World& world);

} // namespace survivors

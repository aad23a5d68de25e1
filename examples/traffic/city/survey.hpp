#pragma once

#include <varve/world.hpp>

namespace traffic {

/// Why the systems could not run this world, or null. It checks what they take on trust: indexes,
/// divisors and the ends of loops. A link to an entity that is gone throws when it is followed.
const char* find_fault(const varve::World& world);

} // namespace traffic

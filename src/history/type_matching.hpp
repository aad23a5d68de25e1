#pragma once

#include "history/image.hpp"
#include "relation/links.hpp"

namespace varve::detail {

// The world's component for each of a snapshot's types, registering the types and relations that
// it lacks. Throws, having registered none, if any disagrees with the world's.
Vector<Component*> match_types(LinkedStore& store, const Image& image);

// Registers all of one store's types and relations in a new one.
void copy_types(const LinkedStore& from, LinkedStore& to);

} // namespace varve::detail

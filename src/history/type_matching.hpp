#pragma once

#include "history/layout.hpp"
#include "storage/store.hpp"

namespace varve::detail {

// The world's component for each of a snapshot's types, registering those that it lacks. Throws,
// having registered none, if any disagrees with the world's.
Vector<Component*> match_types(Store& store, const Layout& layout);

} // namespace varve::detail

#pragma once

#include <varve/reflect.hpp>

#include "problem.hpp"

namespace varve::detail::io {

// Charges for the containers that converting this value would fill. A file's own types say nothing
// of that: an element of one byte may become one of the program's largest.
void charge_conversion(Budget& budget, ValueView from, const Type& to);

} // namespace varve::detail::io

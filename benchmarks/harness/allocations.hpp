// Counts heap allocations, in a driver that is built with allocations.cpp.
#pragma once

#include <cstdint>

namespace bench {

// Calls of any form of operator new so far, on all threads.
std::uint64_t allocations();

} // namespace bench

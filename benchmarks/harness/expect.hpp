// A check for rows that may have no second library to compare a checksum with.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace bench {

// Ends the child process, so that the row reads "crash" and gives no figure.
inline void expect(bool condition, const char* promise) {
    if (!condition) {
        std::fprintf(stderr, "a workload went wrong: expected %s\n", promise);
        std::abort();
    }
}

} // namespace bench

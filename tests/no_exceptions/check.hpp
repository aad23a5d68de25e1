// GoogleTest is built with exceptions, so these programs report through their exit status.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(...) ::varve::test::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace varve::test {

inline void check(bool passed, const char* condition, int line) {
    if (!passed) {
        std::fprintf(stderr, "line %d: failed: %s\n", line, condition);
        std::_Exit(EXIT_FAILURE);
    }
}

} // namespace varve::test

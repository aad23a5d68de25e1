#pragma once

#include <cstdlib>

namespace varve::test {

// Whether the heaviest tests should do only a sample of their work. The sanitizers' test presets
// set VARVE_TEST_SAMPLE, because there each repetition costs ten times as much or more.
inline bool only_a_sample() {
    return std::getenv("VARVE_TEST_SAMPLE") != nullptr;
}

} // namespace varve::test

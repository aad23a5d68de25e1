// Hashes that show two libraries did the same work.
#pragma once

#include <cstdint>

#include "harness/inputs.hpp"
#include "harness/kernels.hpp"

namespace bench {

// Order-dependent hash of one record. A world's checksum is the sum over its records.
template <class... Numbers>
std::uint64_t hash_fields(Numbers... fields) {
    std::uint64_t hash = 1;
    ((hash = scramble(hash + std::uint64_t(std::int64_t(double(fields) / dt))) + 1), ...);
    return hash;
}

inline std::uint64_t chain(std::uint64_t earlier, std::uint64_t later) {
    return scramble(earlier) + later;
}

} // namespace bench

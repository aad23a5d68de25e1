#pragma once

#include <cstdint>

#include <varve/reflect.hpp>

namespace traffic {

/// Seeded random numbers (SplitMix64), the same with every standard library. As a resource, it is
/// rewound with the rest of the world.
struct Dice {
    std::uint64_t state = 0;

    /// From 0 up to but not including `sides`, which must be positive.
    std::int32_t roll(std::int32_t sides) {
        std::uint64_t bits = state += 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
        return static_cast<std::int32_t>(((bits >> 32U) * static_cast<std::uint64_t>(sides)) >>
                                         32U);
    }
};
VARVE_REFLECT(Dice, "Dice", state);

} // namespace traffic

// Noise and random numbers. They use only integers and the four operations, so every platform
// gives the same results.
#pragma once

#include <cstdint>

namespace varve::detail::script {

// What a script calls `Rng`. Its draws are counted by the run, so a value never changes.
struct Rng {
    std::uint64_t seed;
    std::uint64_t stream; // Tells apart the constants that have one seed.
};

// The number at this position of a seed's SplitMix64 sequence.
[[nodiscard]] std::uint64_t random_bits(std::uint64_t seed, std::uint64_t position) noexcept;

// From 0 up to, but not including, 1.
[[nodiscard]] double random_fraction(std::uint64_t bits) noexcept;

// Gradient noise from -1 to 1, which is 0 at whole coordinates.
[[nodiscard]] double perlin(double x, double y) noexcept;

} // namespace varve::detail::script

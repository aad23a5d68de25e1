#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>

#include <varve/reflect.hpp>

#include "vec2.hpp"

namespace survivors {

/// The game's random numbers. As a resource, they are rewound and saved with everything else.
struct Dice {
    std::uint64_t state = 0;

    /// From 0 up to, but not including, 1.
    float roll() {
        state = state * 6364136223846793005U + 1442695040888963407U;
        return static_cast<float>(state >> 40U) * 0x1p-24F;
    }

    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(double{roll()} * static_cast<double>(count));
    }

    Vec2 heading() { return turned({1, 0}, roll() * 2 * std::numbers::pi_v<float>); }
};
VARVE_REFLECT(Dice, "Dice", state);

} // namespace survivors

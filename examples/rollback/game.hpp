// The simulation. It knows nothing of rollback: it only keeps all its state in the world.
#pragma once

#include <array>
#include <cstddef>

#include <varve/varve.hpp>

namespace rollback {

inline constexpr std::size_t players = 2;

/// The direction in which a player steers.
struct Input {
    int x = 0;
    int y = 0;

    bool operator==(const Input&) const = default;
};

using Inputs = std::array<Input, players>;

/// 100,000 entities, of which a tenth move.
varve::World make_world();

/// Simulates one frame. The same world and inputs always give the same result.
void step(varve::World& world, const Inputs& inputs);

} // namespace rollback

#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

#include <varve/varve.hpp>

namespace swarm {

// A component is any plain type: there is nothing to register or inherit from.

struct Position {
    float x, y, z;
};

struct Velocity {
    float x, y, z;
};

struct Lifetime {
    float seconds_left;
};

// A resource: the world holds one value of it, outside any entity.
struct Gravity {
    float acceleration;
};

/// A fountain of particles. Each one that dies is replaced, so their number never changes.
class Swarm {
public:
    Swarm(std::size_t particles, std::uint32_t seed, const varve::WorldOptions& options);

    /// Advances by `dt` seconds and returns how many particles were replaced.
    std::size_t step(float dt);

    [[nodiscard]] double mean_height() const;
    [[nodiscard]] const varve::World& world() const { return world_; }

private:
    void move(float dt);
    void age(float dt);
    std::size_t replace_dead();

    float random_between(float low, float high);
    Velocity launch_velocity();

    varve::World world_;
    std::mt19937 random_;

    // Queries and command buffers are kept from frame to frame, with their caches and memory.
    varve::Query<Position, Velocity> moving_ = world_.query<Position, Velocity>();
    varve::Query<Lifetime> ageing_ = world_.query<Lifetime>();
    varve::Query<const Lifetime> mortal_ = world_.query<const Lifetime>();
    varve::Commands commands_{world_};
};

} // namespace swarm

#include "swarm.hpp"

#include <vector>

namespace swarm {

namespace {

constexpr float shortest_life = 2.0F;
constexpr float longest_life = 6.0F;

} // namespace

Swarm::Swarm(std::size_t particles, std::uint32_t seed, const varve::WorldOptions& options)
    : world_(options), random_(seed) {
    world_.set_resource(Gravity{9.8F});

    // One batch makes them all, and one pass tells them apart. The first lifetimes start from
    // zero, so that particles die at a steady rate from the first frame.
    std::vector<varve::Entity> ids(particles);
    world_.spawn_batch(ids, Position{}, Velocity{}, Lifetime{});
    world_.each([this](Velocity& velocity, Lifetime& lifetime) {
        velocity = launch_velocity();
        lifetime.seconds_left = random_between(0, longest_life);
    });
}

std::size_t Swarm::step(float dt) {
    move(dt);
    age(dt);
    return replace_dead();
}

double Swarm::mean_height() const {
    double sum = 0;
    world_.each([&sum](const Position& position) { sum += position.y; });
    return sum / static_cast<double>(world_.size());
}

// A callback that captures numbers by value and calls nothing is one the compiler can vectorise.
void Swarm::move(float dt) {
    const float fall = world_.resource<Gravity>().acceleration * dt;
    moving_.each([dt, fall](Position& position, Velocity& velocity) {
        velocity.y -= fall;
        position.x += velocity.x * dt;
        position.y += velocity.y * dt;
        position.z += velocity.z * dt;
    });
}

void Swarm::age(float dt) {
    ageing_.each([dt](Lifetime& lifetime) { lifetime.seconds_left -= dt; });
}

// Destroying an entity would move rows that the query is walking, so the changes are recorded in
// the loop and applied after it.
std::size_t Swarm::replace_dead() {
    std::size_t replaced = 0;
    mortal_.each([this, &replaced](varve::Entity particle, const Lifetime& lifetime) {
        if (lifetime.seconds_left <= 0) {
            const Velocity velocity = launch_velocity();
            const Lifetime new_life{random_between(shortest_life, longest_life)};
            commands_.destroy(particle);
            commands_.spawn(Position{}, velocity, new_life);
            ++replaced;
        }
    });
    commands_.apply();
    return replaced;
}

// The standard distributions differ between libraries; this gives one result for one seed.
float Swarm::random_between(float low, float high) {
    const float unit = static_cast<float>(random_() >> 8U) / (1U << 24U);
    return low + (high - low) * unit;
}

Velocity Swarm::launch_velocity() {
    return {random_between(-5, 5), random_between(20, 30), random_between(-5, 5)};
}

} // namespace swarm

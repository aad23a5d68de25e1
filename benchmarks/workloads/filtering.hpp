// Passes that skip some rows: those that are disabled, or those that did not change.
#pragma once

#include <algorithm>
#include <cstdint>

#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/iteration.hpp"
#include "workloads/setup.hpp"

namespace bench {

// Needs enable_velocity(Id, bool); integrate() and each_body must skip what is disabled. Every body
// is toggled first, so that a library which moves an entity on its first toggle has settled.
template <class W, std::uint32_t Count, std::uint32_t Percent>
Result iterate_disabled() {
    constexpr int samples = 20;
    constexpr int passes = million / Count;
    W world;
    const auto ids = populate(world, Count);
    for (const auto id : ids) {
        world.enable_velocity(id, false);
        world.enable_velocity(id, true);
    }
    for (const auto id : pick_shuffled(ids, Count / 100 * Percent)) {
        world.enable_velocity(id, false);
    }
    return time_integration(world, Count, samples, passes);
}

// Needs set_velocity(Id, Velocity) and integrate_changed(), which advances the bodies whose
// Velocity was set since its last call, or all of them the first time.
template <class W>
Result iterate_changed() {
    constexpr std::uint32_t per_pass = million / 1'000;
    constexpr std::uint32_t passes = 40;
    const auto changed = sample(passes * per_pass, million, 4);
    Bodies model(million);
    W world;
    const auto ids = populate(world, million);
    world.integrate_changed();
    advance(model.positions.data(), model.velocities.data(), model.size());

    double best = never;
    for (std::uint32_t first = 0; first < changed.size(); first += per_pass) {
        for (std::uint32_t i = first; i < first + per_pass; ++i) {
            const std::uint32_t body = changed[i];
            world.set_velocity(ids[body], velocity_of(i));
            model.velocities[body] = velocity_of(i);
            advance(model.positions[body], model.velocities[body]);
        }
        best = std::min(best, time_ns([&] { world.integrate_changed(); }));
    }
    const std::uint64_t checksum = body_checksum(world);
    expect(checksum == model_checksum(model), "exactly the changed bodies to move");
    return {best / million, checksum};
}

template <class W>
void run_disabled(Suite& suite, const char* library) {
    suite.run(library, "disabled_few_100k", "ns", iterate_disabled<W, 100'000, 1>);
    suite.run(library, "disabled_half_100k", "ns", iterate_disabled<W, 100'000, 50>);
    suite.run(library, "disabled_few_1m", "ns", iterate_disabled<W, million, 1>);
    suite.run(library, "disabled_half_1m", "ns", iterate_disabled<W, million, 50>);
}

template <class W>
void run_changed(Suite& suite, const char* library) {
    suite.run(library, "changed_1m", "ns", iterate_changed<W>);
}

} // namespace bench

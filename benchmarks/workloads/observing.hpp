// Observers on several terms, and observers that have nothing to do with the work.
#pragma once

#include <cstdint>

#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/access.hpp"
#include "workloads/setup.hpp"

namespace bench {

// Needs observe_matches(entered, left), which watches for bodies that have Position, Velocity and
// Burning but not Tag<0>. It adds Position::x to `entered` for each that starts to match, and
// Position::y to `left` for each that stops.
template <class W>
Result observer_terms() {
    constexpr std::uint32_t count = 100'000;
    constexpr int samples = 5;
    std::uint64_t entered = 0, left = 0, all_x = 0, all_y = 0;
    W world;
    const auto ids = populate(world, count);
    for (std::uint32_t i = 0; i < count; ++i) {
        if (i % 4 == 0) {
            world.add_tags(ids[i], 1);
        } else {
            all_x += std::uint32_t(position_of(i).x);
            all_y += std::uint32_t(position_of(i).y);
        }
    }

    world.observe_matches(entered, left);
    const double ns = best_ns(samples, [&] {
        for (std::uint32_t i = 0; i < count; ++i) {
            world.ignite(ids[i], burning_of(i));
        }
        for (const auto id : ids) {
            world.extinguish(id);
        }
    });
    expect(entered == samples * all_x && left == samples * all_y, "one call for each transition");
    return {ns / count, chain(chain(entered, left), body_checksum(world))};
}

// Needs observe_strangers(count), which installs that many observers, each of which involves a
// component of its own that no body has.
template <class W>
struct Crowded : W {
    Crowded() { W::observe_strangers(1'000); }
};

template <class W>
void run_observer_terms(Suite& suite, const char* library) {
    suite.run(library, "observer_terms", "ns", observer_terms<W>);
}

// For an adapter that keeps Burning in non-fragmenting storage.
template <class W>
void run_sparse_observer_terms(Suite& suite, const char* library) {
    suite.run(library, "observer_terms_sparse", "ns", observer_terms<W>);
}

template <class W>
void run_crowded_observer(Suite& suite, const char* library) {
    suite.run(library, "observer_crowded", "ns", observer<Crowded<W>>);
}

} // namespace bench

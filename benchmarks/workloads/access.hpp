// Reading and writing components by id.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "harness/clock.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

template <class W, std::uint32_t Count, int Samples>
Result get() {
    W world;
    const auto ids = pick_shuffled(populate(world, Count), Count);
    std::uint64_t total = 0;
    const double ns = best_ns(Samples, [&] {
        clobber(world);
        std::uint64_t sum = 0;
        for (const auto id : ids) {
            const Position p = world.position(id);
            sum += std::uint32_t(p.x + p.y + p.z);
        }
        total += sum;
    });
    return {ns / Count, total};
}

template <class W, std::uint32_t Count = million, int Samples = 4>
Result has() {
    W world;
    const auto all = populate(world, Count);
    auto half = sample(Count / 2, Count, 3);
    std::sort(half.begin(), half.end());
    for (const auto i : half) {
        world.ignite(all[i], burning_of(i));
    }

    const auto ids = pick_shuffled(all, Count);
    std::uint64_t total = 0;
    const double ns = best_ns(Samples, [&] {
        clobber(world);
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            sum += i * world.is_burning(ids[i]);
        }
        total += sum;
    });
    return {ns / Count, total};
}

// Needs observe_positions(total), which installs an on-set observer that adds
// each new Position::x to total, and set_position(Id, Position).
template <class W>
Result observer() {
    constexpr std::uint32_t count = 100'000;
    std::uint64_t observed = 0;
    W world;
    const auto ids = populate(world, count);
    world.observe_positions(observed);
    std::uint32_t round = 0;
    const double ns = best_ns(5, [&] {
        ++round;
        for (std::uint32_t i = 0; i < count; ++i) {
            world.set_position(ids[i], position_of(i + round));
        }
    });
    return {ns / count, chain(observed, body_checksum(world))};
}

template <class W>
void run_access(Suite& suite, const char* library) {
    suite.run(library, "get_100k", "ns", get<W, 100'000, 20>);
    suite.run(library, "get_1m", "ns", get<W, million, 4>);
    suite.run(library, "has_1m", "ns", has<W>);
}

template <class W>
void run_observer(Suite& suite, const char* library) {
    suite.run(library, "observer", "ns", observer<W>);
}

} // namespace bench

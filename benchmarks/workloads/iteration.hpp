// Passes over every match of a query.
#pragma once

#include <cstdint>

#include "harness/clock.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

template <class W>
Result time_integration(W& world, std::uint32_t count, int samples, int passes) {
    const double ns = best_ns(samples, [&] {
        for (int pass = 0; pass < passes; ++pass) {
            world.integrate();
            clobber(world);
        }
    });
    return {ns / passes / count, body_checksum(world)};
}

template <class W, std::uint32_t Count, int Samples, int Passes>
Result iterate() {
    W world;
    populate(world, Count);
    return time_integration(world, Count, Samples, Passes);
}

template <class W>
Result iterate_fragmented() {
    constexpr std::uint32_t count = 100'000;
    W world;
    populate_fragmented(world, count);
    return time_integration(world, count, 40, 5);
}

// Needs spawn_sprite(Dirty, Transform, Render) and draw_all(), the sum of draw().
template <class W>
Result sprites() {
    constexpr std::uint32_t count = 2 * million;
    W world;
    for (std::uint32_t i = 0; i < count; ++i) {
        const Position p = position_of(i);
        world.spawn_sprite(Dirty{0}, Transform{p.x, p.y, 0, 1},
                           Render{reinterpret_cast<void*>(std::uintptr_t(i) * 8)});
    }
    std::uint64_t sum = 0;
    const double ns = best_ns(20, [&] {
        clobber(world);
        sum += world.draw_all();
    });
    return {ns / count, sum};
}

// Needs count_uncached(), the number of entities with Position, Tag<0> and Tag<1>.
template <class W>
Result query_uncached() {
    constexpr int queries = 10;
    W world;
    populate_fragmented(world, 100'000);
    std::uint64_t sum = 0;
    const double ns = best_ns(20, [&] {
        for (int i = 0; i < queries; ++i) {
            clobber(world);
            sum += world.count_uncached();
        }
    });
    return {ns / queries, sum};
}

template <class W>
void run_iteration(Suite& suite, const char* library) {
    suite.run(library, "iterate_10k", "ns", iterate<W, 10'000, 40, 50>);
    suite.run(library, "iterate_1m", "ns", iterate<W, million, 40, 1>);
    suite.run(library, "iterate_fragmented", "ns", iterate_fragmented<W>);
}

template <class W>
void run_sprites(Suite& suite, const char* library) {
    suite.run(library, "sprites_2m", "ns", sprites<W>);
}

template <class W>
void run_query(Suite& suite, const char* library) {
    suite.run(library, "query_uncached", "ns", query_uncached<W>);
}

} // namespace bench

// The rows of a million entities again at ten million, to show how the cost of one grows.
#pragma once

#include <cstdint>

#include "harness/clock.hpp"
#include "harness/suite.hpp"
#include "workloads/iteration.hpp"
#include "workloads/lifetime.hpp"
#include "workloads/setup.hpp"

namespace bench {

// Needs ignite_batch(ids, values).
template <class W, std::uint32_t Count>
Result set_batch() {
    W world;
    const auto ids = pick_shuffled(populate(world, Count), Count);
    const auto values = burning_values(Count);
    const double ns = time_ns([&] { world.ignite_batch(ids, values); });
    return {ns / Count, chain(burning_checksum(world), body_checksum(world))};
}

template <class W>
void run_large_growth(Suite& suite, const char* library) {
    suite.run(library, "iterate_10m", "ns", iterate<W, 10 * million, 10, 1>);
    suite.run(library, "spawn_10m", "ns", spawn<W, 10 * million>);
    suite.run(library, "spawn_batch_10m", "ns", spawn_batch<W, 10 * million>);
}

template <class W>
void run_large_batches(Suite& suite, const char* library) {
    suite.run(library, "set_batch_1m", "ns", set_batch<W, million>);
    suite.run(library, "set_batch_10m", "ns", set_batch<W, 10 * million>);
    suite.run(library, "destroy_batch_10m", "ns", destroy<W, true, 10 * million>);
}

} // namespace bench

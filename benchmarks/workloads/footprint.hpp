// What entities and an empty world cost to hold.
#pragma once

#include <algorithm>
#include <memory>

#include "harness/clock.hpp"
#include "harness/memory.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

template <class W, double (*Probe)()>
Result bytes_per_entity() {
    W world;
    const double before = resident_bytes();
    spawn_bodies<million>(world);
    const double growth = Probe() - before;
    return {growth / million, body_checksum(world)};
}

// These two take the library's own world type instead of an adapter.
template <class World>
Result empty_world_bytes() {
    const double before = heap_bytes();
    auto world = std::make_unique<World>();
    clobber(*world);
    return {heap_bytes() - before, 0};
}

template <class World>
Result world_create() {
    double best = never;
    for (int i = 0; i < 30; ++i) {
        const double start = wall_ns();
        auto world = std::make_unique<World>();
        clobber(*world);
        best = std::min(best, wall_ns() - start);
    }
    return {best / 1e3, 0};
}

template <class World>
void run_empty_world(Suite& suite, const char* library) {
    suite.run(library, "empty_world_bytes", "bytes", empty_world_bytes<World>);
    suite.run(library, "world_create_us", "us", world_create<World>);
}

} // namespace bench

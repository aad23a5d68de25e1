// Spawning and destroying entities, singly and in bulk.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "harness/clock.hpp"
#include "harness/memory.hpp"
#include "harness/suite.hpp"
#include "workloads/footprint.hpp"
#include "workloads/setup.hpp"

namespace bench {

template <class W, std::uint32_t Count = million>
Result spawn() {
    W world;
    const double ns = time_ns([&] { spawn_bodies<Count>(world); });
    return {ns / Count, body_checksum(world)};
}

template <class W, std::uint32_t Count = million>
Result spawn_batch() {
    const Bodies bodies(Count);
    Ids<W> ids(Count);
    W world;
    const double ns = time_ns([&] { world.spawn_batch(bodies, ids.data()); });
    return {ns / Count, body_checksum(world)};
}

template <class W>
Result worst_spawn() {
    W world;
    double worst = 0;
    double before = wall_ns();
    for (std::uint32_t i = 0; i < million; ++i) {
        spawn_numbered(world, i);
        const double after = wall_ns();
        worst = std::max(worst, after - before);
        before = after;
    }
    return {worst / 1e3, body_checksum(world)};
}

template <class W>
Result churn() {
    constexpr std::uint32_t live = 100'000, frames = 100, per_frame = 5'000;
    std::vector<std::uint32_t> slots(live), victims;
    std::iota(slots.begin(), slots.end(), 0u);
    Random random(2);
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
        shuffle_front(slots, per_frame, random);
        victims.insert(victims.end(), slots.begin(), slots.begin() + per_frame);
    }

    W world;
    auto ids = populate(world, live);
    const double ns = time_ns([&] {
        for (std::uint32_t first = 0; first < victims.size(); first += per_frame) {
            for (auto i = first; i < first + per_frame; ++i) {
                world.destroy(ids[victims[i]]);
            }
            for (auto i = first; i < first + per_frame; ++i) {
                ids[victims[i]] = spawn_numbered(world, live + i);
            }
            world.end_frame();
        }
    });
    return {ns / double(victims.size()), body_checksum(world)};
}

// A few entities survive so that the checksum shows the right ones were destroyed.
template <class W, bool Batch, std::uint32_t Count = million>
Result destroy() {
    W world;
    auto doomed = pick_shuffled(populate(world, Count + 1'000), Count);
    const double ns = time_ns([&] {
        if constexpr (Batch) {
            destroy_all(world, doomed);
        } else {
            for (const auto id : doomed) {
                world.destroy(id);
            }
            world.end_frame();
        }
    });
    return {ns / Count, body_checksum(world)};
}

// Uses load_region(const Bodies&, Id*) and unload_region() if the adapter has them.
template <class W>
Result stream_region() {
    constexpr std::uint32_t count = 200'000;
    constexpr int cycles = 6;
    constexpr bool has_regions = requires(W& w) { w.unload_region(); };
    const Bodies region(count, count);
    Ids<W> ids(count);
    W world;
    populate(world, count);

    double best = never;
    std::uint64_t loaded = 0;
    for (int cycle = 0; cycle < cycles; ++cycle) {
        double ns = time_ns([&] {
            if constexpr (has_regions) {
                world.load_region(region, ids.data());
            } else {
                world.spawn_batch(region, ids.data());
            }
        });
        if (cycle == cycles - 1) {
            loaded = body_checksum(world);
        }
        ns += time_ns([&] {
            if constexpr (has_regions) {
                world.unload_region();
            } else {
                destroy_all(world, ids);
            }
        });
        if (cycle > 0) {
            best = std::min(best, ns);
        }
    }
    return {best / 1e6, chain(loaded, body_checksum(world))};
}

template <class W>
void run_spawn(Suite& suite, const char* library) {
    suite.run(library, "spawn_1m", "ns", spawn<W>);
}

template <class W>
void run_stream(Suite& suite, const char* library) {
    suite.run(library, "stream_region", "ms", stream_region<W>);
}

template <class W>
void run_growth(Suite& suite, const char* library) {
    run_spawn<W>(suite, library);
    suite.run(library, "spawn_batch_1m", "ns", spawn_batch<W>);
    suite.run(library, "worst_spawn_us", "us", worst_spawn<W>);
    suite.run(library, "bytes_per_entity", "bytes", bytes_per_entity<W, resident_bytes>);
    suite.run(library, "peak_bytes_per_entity", "bytes", bytes_per_entity<W, peak_resident_bytes>);
    run_stream<W>(suite, library);
}

template <class W>
void run_destruction(Suite& suite, const char* library) {
    suite.run(library, "churn", "ns", churn<W>);
    suite.run(library, "destroy_1m", "ns", destroy<W, false>);
    suite.run(library, "destroy_batch_1m", "ns", destroy<W, true>);
}

} // namespace bench

// Several threads that read one world at once. Each does the same work however many there are, so
// the figure stays level if reading scales perfectly.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

// Few enough to stay in each core's own cache, so that readers do not compete for memory.
inline constexpr std::uint32_t cached_bodies = 10'000;

inline std::uint32_t weigh(const Position& p) {
    return std::uint32_t(p.x + p.y + p.z);
}

// `pass(reader)` returns the sum of `weigh` over all bodies. A sample lasts from the first reader's
// start to the last one's end on the wall clock, so readers that take turns gain nothing.
template <class Pass>
Result time_readers(unsigned readers, unsigned passes, Pass pass) {
    constexpr unsigned samples = 20;
    struct Lap {
        double start, end;
        std::uint64_t sum;
    };
    std::vector<Lap> laps(samples * readers);
    std::atomic<unsigned> arrivals = 0;
    const auto run_laps = [&](unsigned reader) {
        for (unsigned sample = 0; sample < samples; ++sample) {
            ++arrivals;
            while (arrivals < (sample + 1) * readers) {
                std::this_thread::yield();
            }
            const double start = wall_ns();
            std::uint64_t sum = 0;
            for (unsigned i = 0; i < passes; ++i) {
                sum += pass(reader);
            }
            laps[sample * readers + reader] = {start, wall_ns(), sum};
        }
    };
    std::vector<std::thread> threads(readers);
    for (unsigned reader = 0; reader < readers; ++reader) {
        threads[reader] = std::thread(run_laps, reader);
    }
    for (std::thread& thread : threads) {
        thread.join();
    }

    std::uint64_t expected = 0;
    for (std::uint32_t i = 0; i < cached_bodies; ++i) {
        expected += std::uint64_t{passes} * weigh(position_of(i));
    }
    double best = never;
    for (unsigned sample = 0; sample < samples; ++sample) {
        double start = never, end = 0;
        for (unsigned reader = 0; reader < readers; ++reader) {
            const Lap& lap = laps[sample * readers + reader];
            expect(lap.sum == expected, "every reader to see every body");
            start = std::min(start, lap.start);
            end = std::max(end, lap.end);
        }
        best = std::min(best, end - start);
    }
    return {best / passes / cached_bodies, expected};
}

template <class W>
Result read_by_id(unsigned readers) {
    W world;
    const auto ids = populate(world, cached_bodies);
    std::vector<Ids<W>> orders(readers);
    for (unsigned reader = 0; reader < readers; ++reader) {
        orders[reader] = pick(ids, sample(cached_bodies, cached_bodies, reader + 1));
    }
    return time_readers(readers, 400, [&](unsigned reader) {
        clobber(world);
        std::uint64_t sum = 0;
        for (const auto id : orders[reader]) {
            sum += weigh(world.position(id));
        }
        return sum;
    });
}

// Needs each_position(f).
template <class W>
Result read_each(unsigned readers) {
    W world;
    populate(world, cached_bodies);
    return time_readers(readers, 2'000, [&](unsigned /*reader*/) {
        clobber(world);
        std::uint64_t sum = 0;
        world.each_position([&](const Position& p) { sum += weigh(p); });
        return sum;
    });
}

} // namespace bench

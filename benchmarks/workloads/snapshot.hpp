// Saving a world to memory and restoring it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "harness/clock.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

// Needs save() and restore(). Every Position changes before each, so an incremental snapshot
// has work to do. The checksum also reads through the original ids, which must still be good.
template <class W, bool TimeRestore>
Result snapshot() {
    W world;
    const auto ids = populate(world, million);
    double best = never;
    for (int cycle = 0; cycle < 4; ++cycle) {
        world.integrate();
        const double save_ns = time_ns([&] { world.save(); });
        world.integrate();
        const double restore_ns = time_ns([&] { world.restore(); });
        best = std::min(best, TimeRestore ? restore_ns : save_ns);
    }
    std::uint64_t sum = body_checksum(world);
    for (std::uint32_t i = 0; i < million; i += 97) {
        const Position p = world.position(ids[i]);
        sum += hash_fields(i, p.x, p.y, p.z);
    }
    return {best / 1e6, sum};
}

template <class W>
void run_snapshot(Suite& suite, const char* library) {
    suite.run(library, "snapshot_1m", "ms", snapshot<W, false>);
    suite.run(library, "restore_1m", "ms", snapshot<W, true>);
}

} // namespace bench

// All that the server's threads know of the program. A frame never changes once it is published.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <varve/memory.hpp>
#include <varve/schedule.hpp>
#include <varve/snapshot.hpp>

#include "exchange.hpp"

namespace varve::detail::inspector {

struct Moment {
    std::uint64_t tick = 0;
    Snapshot snapshot;
};

struct SystemReport {
    SystemTiming timing;
    bool enabled = true;
    std::vector<double> samples{}; ///< Its mean seconds between one frame and the next.
};

struct Frame {
    Clock::time_point taken;
    std::uint64_t serial = 0;
    std::uint64_t tick = 0;
    std::size_t entities = 0;

    std::optional<Snapshot> snapshot;
    std::string problem; ///< Why there is no snapshot.

    std::vector<Moment> timeline;
    std::size_t timeline_bytes = 0;

    bool paused = false;
    unsigned threads = 0;
    std::vector<SystemReport> systems;
    std::vector<SystemSpan> spans;
    std::vector<double> frame_times; ///< Seconds between the latest calls of `update`.

    MemoryReport memory;
};

} // namespace varve::detail::inspector

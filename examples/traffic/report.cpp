#include "report.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstddef>
#include <cstdio>
#include <numeric>

#include <varve/history.hpp>

#include "city/map.hpp"

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace traffic {

namespace {

bool stderr_is_terminal() {
#if __has_include(<unistd.h>)
    return isatty(STDERR_FILENO) != 0;
#else
    return false;
#endif
}

void print_frame_times(std::vector<float>& milliseconds) {
    std::sort(milliseconds.begin(), milliseconds.end());
    const auto percentile = [&milliseconds](std::size_t percent) {
        return double{milliseconds[(milliseconds.size() * percent + 99) / 100 - 1]};
    };
    const double total = std::accumulate(milliseconds.begin(), milliseconds.end(), 0.0);
    std::printf("frame time: p50 %.3f ms, p90 %.3f ms, p99 %.3f ms, max %.3f ms\n", percentile(50),
                percentile(90), percentile(99), percentile(100));
    std::printf("ticks a second: %.0f\n", static_cast<double>(milliseconds.size()) * 1000 / total);
}

} // namespace

void print_start(const City& city) {
    const Grid& grid = city.world.resource<Grid>();
    const Point kilometres = Map(city.world).size() * 0.001;
    std::printf("city: %d by %d junctions, %.1f by %.1f km\n", grid.columns, grid.rows,
                kilometres.x, kilometres.y);
    std::printf("threads: %u\n", city.schedule.threads());
    std::fflush(stdout);
}

void print_progress(std::uint64_t ticks_done, std::uint64_t ticks) {
    static const bool terminal = stderr_is_terminal();
    const std::uint64_t steps = terminal ? 100 : 10;
    if (ticks_done * steps / ticks == (ticks_done - 1) * steps / ticks) {
        return;
    }
    if (!terminal) {
        std::fprintf(stderr, "tick %" PRIu64 " of %" PRIu64 "\n", ticks_done, ticks);
    } else if (ticks_done < ticks) {
        std::fprintf(stderr, "\rtick %" PRIu64 " of %" PRIu64, ticks_done, ticks);
    } else {
        std::fputs("\r\x1b[K", stderr);
    }
}

void print_timings(const varve::Schedule& schedule) {
    for (const varve::SystemTiming& timing : schedule.timings()) {
        std::printf("  %-16s %7.3f ms\n", timing.name.c_str(), timing.mean * 1000);
    }
}

void print_end(const City& city, std::vector<float> milliseconds) {
    std::printf("ticks: %" PRIu64 "\n", city.schedule.ticks());
    std::printf("memory: %.1f MB\n", static_cast<double>(city.world.memory().used) / 1e6);
    if (!milliseconds.empty()) {
        print_frame_times(milliseconds);
    }
    const Census& census = city.world.resource<Census>();
    std::printf("cars: %d\n", census.cars);
    std::printf("moving: %d\n", census.moving);
    std::printf("hash: %016" PRIx64 "\n", varve::state_hash(city.world));
}

} // namespace traffic

#include "report.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdio>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace swarm {

namespace {

bool stderr_is_terminal() {
#if __has_include(<unistd.h>)
    return isatty(STDERR_FILENO) != 0;
#else
    return false;
#endif
}

const char* describe_loop(varve::Loop wanted, varve::Loop in_use) {
    if (in_use == varve::Loop::vector) {
        return "vector";
    }
    return wanted == varve::Loop::scalar ? "scalar, as asked"
                                         : "scalar: this CPU or compiler has no vector loop";
}

double megabytes(std::size_t bytes) {
    return static_cast<double>(bytes) / 1e6;
}

} // namespace

void print_start(const Options& options, const varve::World& world) {
    std::printf("Particles    %zu\n", world.size());
    std::printf("Frames       %u\n", options.frames);
    std::printf("Loop         %s\n", describe_loop(options.loop, world.loop()));
    std::fflush(stdout);
}

void print_progress(std::uint32_t frames_done, std::uint32_t frames) {
    static const bool terminal = stderr_is_terminal();
    const std::uint64_t steps = terminal ? 100 : 10;
    if (frames_done * steps / frames == (frames_done - 1) * steps / frames) {
        return;
    }
    if (!terminal) {
        std::fprintf(stderr, "frame %u of %u\n", frames_done, frames);
    } else if (frames_done < frames) {
        std::fprintf(stderr, "\rframe %u of %u", frames_done, frames);
    } else {
        std::fputs("\r\x1b[K", stderr);
    }
}

void print_frame_times(std::vector<double> milliseconds) {
    std::sort(milliseconds.begin(), milliseconds.end());
    const auto percentile = [&milliseconds](std::size_t percent) {
        return milliseconds[(milliseconds.size() * percent + 99) / 100 - 1];
    };
    std::printf("Frame time   p50 %.3f ms, p90 %.3f ms, p99 %.3f ms, max %.3f ms\n", percentile(50),
                percentile(90), percentile(99), percentile(100));
}

void print_memory(const varve::World& world) {
    const varve::MemoryReport memory = world.memory();
    std::printf("Memory       %.2f MB used (%.1f bytes a particle), %.2f MB reserved\n",
                megabytes(memory.used),
                static_cast<double>(memory.used) / static_cast<double>(world.size()),
                megabytes(memory.reserved));
}

} // namespace swarm

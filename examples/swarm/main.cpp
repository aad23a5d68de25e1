// A million particles that move, age, die and respawn. The use of Varve is in swarm.cpp.
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>

#include "options.hpp"
#include "report.hpp"
#include "swarm.hpp"

namespace {

void simulate(const swarm::Options& options) {
    using Clock = std::chrono::steady_clock;
    using Milliseconds = std::chrono::duration<double, std::milli>;
    constexpr float dt = 1.0F / 60;

    swarm::Swarm particles(options.particles, options.seed, {.loop = options.loop});
    swarm::print_start(options, particles.world());

    std::vector<double> frame_times(options.frames);
    std::size_t respawned = 0;
    for (std::uint32_t frame = 0; frame < options.frames; ++frame) {
        const Clock::time_point start = Clock::now();
        respawned += particles.step(dt);
        frame_times[frame] = Milliseconds(Clock::now() - start).count();
        swarm::print_progress(frame + 1, options.frames);
    }

    std::printf("Respawned    %zu\n", respawned);
    std::printf("Mean height  %.6f m\n", particles.mean_height());
    swarm::print_frame_times(std::move(frame_times));
    swarm::print_memory(particles.world());
}

} // namespace

int main(int argc, char** argv) {
    const auto options = swarm::parse_options({argv + 1, argv + argc});
    if (!options) {
        return 2;
    }
    if (options->help) {
        swarm::print_usage();
    } else {
        simulate(*options);
    }
    return 0;
}

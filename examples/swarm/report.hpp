#pragma once

#include <cstdint>
#include <vector>

#include <varve/world.hpp>

#include "options.hpp"

namespace swarm {

/// Says what is about to run, and on which loop.
void print_start(const Options& options, const varve::World& world);

/// Writes to stderr: one line that is redrawn on a terminal, and a line every tenth elsewhere.
void print_progress(std::uint32_t frames_done, std::uint32_t frames);

/// Needs at least one frame.
void print_frame_times(std::vector<double> milliseconds);

void print_memory(const varve::World& world);

} // namespace swarm

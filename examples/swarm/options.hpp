#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <varve/world.hpp>

namespace swarm {

struct Options {
    std::uint32_t particles = 1'000'000;
    std::uint32_t frames = 600;
    std::uint32_t seed = 1;
    varve::Loop loop = varve::Loop::vector;
    bool help = false;
};

/// Empty if an argument is wrong, which it has then explained on stderr.
std::optional<Options> parse_options(std::span<char* const> arguments);

void print_usage();

} // namespace swarm

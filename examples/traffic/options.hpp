#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include <varve/world.hpp>

namespace traffic {

struct Options {
    static constexpr std::uint64_t headless_ticks = 600;
    static constexpr std::uint64_t default_cars = 1'000'000;
    static constexpr std::uint64_t default_seed = 1;

    // Each is empty unless it was given.
    std::optional<std::uint64_t> cars;
    std::optional<std::uint64_t> ticks;
    std::optional<std::uint64_t> threads;
    std::optional<std::uint64_t> seed;
    std::optional<std::uint64_t> port;
    std::string load;
    std::string save;
    std::string screenshot;
    std::string script;

    bool headless = false;
    bool inspect = false;
    bool read_only = false;
    bool timings = false;
    bool help = false;
};

/// Empty if an argument is wrong, which it has then explained on stderr.
std::optional<Options> parse_options(std::span<char* const> arguments);

/// False if an option asks for another city than the loaded one, which it has then explained.
bool agree(const Options& options, const varve::World& loaded);

void print_usage();

} // namespace traffic

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace traffic {

struct Options {
    static constexpr std::uint64_t headless_ticks = 600;
    static constexpr std::uint64_t unset = ~std::uint64_t{0};

    std::uint64_t cars = 1'000'000;
    std::uint64_t ticks = unset;
    std::uint64_t threads = 0;
    std::uint64_t seed = 1;
    std::string screenshot;
    bool headless = false;
    bool timings = false;
    bool help = false;
};

/// Empty if an argument is wrong, which it has then explained on stderr.
std::optional<Options> parse_options(std::span<char* const> arguments);

void print_usage();

} // namespace traffic

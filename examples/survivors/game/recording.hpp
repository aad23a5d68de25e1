// A game as text: its seed, and the keys of each tick. docs/survivors.md has the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <varve/result.hpp>

#include "keys.hpp"

namespace survivors {

struct Recording {
    std::uint64_t seed = 1;
    std::vector<Keys> ticks;
};

/// A failure's message begins with `name` and the line.
varve::Result<Recording> parse_recording(std::string_view text, const std::string& name);

std::string to_text(const Recording& recording);

} // namespace survivors

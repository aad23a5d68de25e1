// The one place where a file becomes a world.
#pragma once

#include <cstdint>
#include <filesystem>

#include <varve/io.hpp>

namespace varve::command {

struct InputOptions {
    std::uint64_t max_bytes = LoadOptions{}.max_bytes;
};

struct Input {
    World world;
    LoadReport report;
};

/// Shows progress. What it throws names the file.
Input read_input(const std::filesystem::path& file, const InputOptions& options);

} // namespace varve::command

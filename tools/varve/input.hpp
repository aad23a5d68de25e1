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

/// By its extension. Such a file is run in an empty world, and has no report.
[[nodiscard]] bool is_script(const std::filesystem::path& file);

/// Shows progress. What it throws names the file.
Input read_input(const std::filesystem::path& file, const InputOptions& options);

} // namespace varve::command

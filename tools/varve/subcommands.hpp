// What the command can do. Each prints its result, and throws what stops it.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>

#include <varve/io.hpp>
#include <varve/query_text.hpp>

#include "input.hpp"

namespace varve::command {

/// Arguments that cannot work, whatever is in the files.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A fault in a text, whose message has several lines.
struct TextError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

void run_info(const std::filesystem::path& file, const InputOptions& options);
void run_dump(const std::filesystem::path& file, const InputOptions& options);
void run_check(const std::filesystem::path& file, const InputOptions& options);

void run_convert(const std::filesystem::path& from, const std::filesystem::path& to,
                 Compression compression, const InputOptions& options);

struct QueryOutput {
    bool json = false;
    std::uint64_t max_steps = QueryRunOptions{}.max_steps;
};

void run_query(const std::filesystem::path& file, const std::string& text,
               const QueryOutput& output, const InputOptions& options);

/// What is not given is as in `InspectorOptions`.
struct InspectOptions {
    std::optional<std::string> address;
    std::optional<std::uint16_t> port;
    bool require_token = false;
    bool read_only = false;
};

/// Serves the file's world until it is interrupted.
void run_inspect(const std::filesystem::path& file, const InspectOptions& inspect,
                 const InputOptions& options);

/// True if the two are equal.
bool run_diff(const std::filesystem::path& before, const std::filesystem::path& after,
              const InputOptions& options);

} // namespace varve::command

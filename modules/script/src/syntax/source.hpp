// A script's text, places in it, and the failures that point at them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <varve/result.hpp>

namespace varve::detail::script {

struct Source {
    std::string name;
    std::string text;           // UTF-8, with "\n" for every line end.
    std::filesystem::path file; // Absolute. Empty if it did not come from one.
};

struct Place {
    const Source* source = nullptr;
    std::size_t offset = 0;
};

// Ends a parse or a run. One without a place gets that of the statement that was running.
struct Fault : std::exception {
    Fault(Place where, std::string text, Errc kind)
        : place(where), message(std::move(text)), code(kind) {}

    [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

    // The source must still exist.
    [[nodiscard]] Failure failure() const;

    Place place;
    std::string message;
    Errc code;
    Place caller;        // The outermost call or instance that led there.
    std::string unknown; // The first part of a name that was not found.
};

[[noreturn]] void fail(Place place, std::string message);
[[noreturn]] void fail(std::string message);

// `limit` is the member of ScriptLimits.
[[noreturn]] void fail_limit(Place place, std::string_view what, std::string_view limit,
                             std::uint64_t value);

[[nodiscard]] std::string in_quotes(std::string_view name);

// " Did you mean 'x'?" for the candidate that is nearest, or nothing if none is near.
[[nodiscard]] std::string suggest(std::string_view name, std::span<const std::string> candidates);

// Fills in the text, and fails if the bytes are neither UTF-8 nor UTF-16.
void decode(Source& source, std::string_view bytes);

// Up to one byte more than `most`. Empty if it is not a regular file that can be read.
[[nodiscard]] std::optional<std::string> read_bytes(const std::filesystem::path& file,
                                                    std::size_t most);

[[nodiscard]] std::string text_of(const std::filesystem::path& path);

} // namespace varve::detail::script

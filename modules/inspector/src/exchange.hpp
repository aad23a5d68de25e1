// A request and its answer, apart from any HTTP library.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace varve::detail::inspector {

using Clock = std::chrono::steady_clock;

using Parameters = std::map<std::string, std::string, std::less<>>;

struct Request {
    std::string method;
    std::string path;
    Parameters parameters{};
    /// Names are in lower case, and the values of a repeated one are joined by commas.
    std::map<std::string, std::string, std::less<>> headers{};
    std::string body{};
};

struct Response {
    int status = 200;
    std::string body;
    std::string_view type = "application/json";
};

/// Where a query is wrong, in bytes.
struct Place {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::string suggestion;
};

/// Thrown to answer with an error. `code` is a literal, for programs, and the message for people.
struct Refusal : std::runtime_error {
    Refusal(int http_status, std::string_view error_code, const std::string& message)
        : std::runtime_error(message), status(http_status), code(error_code) {}

    int status;
    std::string_view code;
    std::optional<Place> place;
};

inline constexpr const char* unknown_exception =
    "the program threw something that is not a std::exception.";

[[noreturn]] inline void refuse_input(const std::string& message) {
    throw Refusal(400, "bad_request", message);
}

[[noreturn]] inline void refuse_missing(const std::string& message) {
    throw Refusal(404, "not_found", message);
}

[[nodiscard]] Response to_response(const Refusal& refusal);

/// Those of a URL. A value may have a bare "=", as a query that is typed for curl does.
[[nodiscard]] Parameters parameters_of(std::string_view target);

[[nodiscard]] std::string lower_case(std::string_view text);

} // namespace varve::detail::inspector

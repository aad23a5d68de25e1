#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include <varve/error.hpp>

/// Fails the case. The optional arguments are evaluated only then, and say where it went wrong.
#define REQUIRE(condition, ...)                                         \
    ((condition) ? void()                                               \
                 : ::varve::model::fail(__FILE__, __LINE__, #condition, \
                                        ::varve::model::words(__VA_ARGS__)))

namespace varve::model {

[[noreturn]] inline void fail(const char* file, int line, const char* condition,
                              const std::string& context) {
    throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": " + condition +
                           "\n" + context);
}

template <class... Args>
std::string words(const Args&... args) {
    std::string text;
    [[maybe_unused]] const auto append = [&text]<class Arg>(const Arg& arg) {
        using std::to_string;
        if constexpr (std::is_convertible_v<Arg, std::string_view>) {
            text += arg;
        } else if constexpr (requires { arg.begin(); }) {
            text += '[';
            for (std::size_t i = 0; i < arg.size() && i < 12; ++i) {
                text += to_string(arg[i]) + ' ';
            }
            text += "] of " + to_string(arg.size());
        } else {
            text += to_string(arg);
        }
        text += ' ';
    };
    (append(args), ...);
    return text;
}

/// Makes a call that must throw `expected`, or must return if there is none. True if it returned.
template <class Call>
bool attempt(std::optional<Errc> expected, const Call& call) {
    try {
        call();
    } catch (const Error& error) {
        if (error.code() != expected) {
            throw;
        }
        return false;
    }
    REQUIRE(!expected, "the call should have thrown error", static_cast<int>(*expected));
    return true;
}

} // namespace varve::model

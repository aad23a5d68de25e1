// Within this module a failure is an exception, which the public functions turn into a Result.
#pragma once

#include <cstdint>
#include <string>

#include <varve/result.hpp>

namespace varve::detail::io {

// It is no Error, so that it is never mistaken for the core's or a callback's.
struct Problem {
    Failure failure;
};

[[noreturn]] void refuse(Errc code, std::string message);

// For a file that is whole, and says something impossible.
[[noreturn]] void refuse_corrupt(const std::string& cause);

// Calls `step()`, in which the core or a type checks what a file says. Its refusal is the file's
// fault.
template <class Step>
decltype(auto) checked(Step step) {
    try {
        return step();
    } catch (const Error& error) {
        error.code() == Errc::limit_reached ? refuse(error.code(), error.what())
                                            : refuse_corrupt(error.what());
    }
}

// The memory that a load may still take. It is charged before anything is allocated.
class Budget {
public:
    explicit Budget(std::uint64_t bytes) noexcept : limit_(bytes), left_(bytes) {}

    void charge(std::uint64_t count, std::uint64_t bytes_each);

private:
    std::uint64_t limit_;
    std::uint64_t left_;
};

} // namespace varve::detail::io

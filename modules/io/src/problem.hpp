// Within this module a failure is an exception, which the public functions turn into a Result.
#pragma once

#include <cstdint>
#include <new>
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

// Gives what `work()` does, or its failure with `subject` in front, such as "cannot load a.varve".
template <class Work>
auto attempt(const std::string& subject, Work work) -> decltype(work()) {
    try {
        return work();
    } catch (const Problem& problem) {
        return Failure{problem.failure.code, subject + ": " + problem.failure.message};
    } catch (const std::bad_alloc&) {
        return Failure{Errc::limit_reached, subject + ": there is not enough memory."};
    }
}

// The memory that a load may still take. It is charged before anything is allocated.
class Budget {
public:
    explicit Budget(std::uint64_t bytes) noexcept : limit_(bytes), left_(bytes) {}

    void charge(std::uint64_t count, std::uint64_t bytes_each);

    // Refuses a total that is over the limit by itself.
    void check(std::uint64_t bytes) const { Budget(limit_).charge(bytes, 1); }

private:
    std::uint64_t limit_;
    std::uint64_t left_;
};

} // namespace varve::detail::io

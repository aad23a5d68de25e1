// What stops a query, and how that is told.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <varve/query_text.hpp>

namespace varve::detail::query_text {

// Bytes of the query's text.
struct Place {
    std::size_t begin = 0;
    std::size_t end = 0;
};

// Thrown within the module, and turned into a `Failure` at its edge.
struct Problem {
    Place place;
    std::string reason;
    std::string suggestion{};
    Errc code = Errc::invalid_query;
};

[[noreturn]] void reject(Place place, std::string reason, std::string suggestion = {});
[[noreturn]] void reject_excess(Place place, std::string_view what, std::uint64_t limit,
                                std::string_view option);

// "name:line:column: reason", and then the line with a caret under the place.
Failure describe(const Problem& problem, std::string_view name, std::string_view text,
                 QueryDiagnostic* diagnostic);

// Keeps the name that is most likely to have been meant.
class NearestName {
public:
    explicit NearestName(std::string_view typed) : typed_(typed) {}

    void consider(std::string_view name);

    // Empty if none came near.
    [[nodiscard]] const std::string& best() const noexcept { return best_; }

private:
    std::string_view typed_;
    std::string best_;
    std::size_t distance_ = ~std::size_t{0};
};

// The steps that a run may still take.
class Budget {
public:
    explicit Budget(const QueryRunOptions& options) noexcept : options_(options) {}

    void spend(std::uint64_t steps = 1) {
        spent_ += steps;
        if (spent_ >= next_check_ && !is_waived) [[unlikely]] {
            check();
        }
    }

    Place place;            // Of the term at work.
    bool is_waived = false; // While the caller's code is on the stack, which must see no `Problem`.

private:
    void check();

    const QueryRunOptions& options_;
    std::uint64_t spent_ = 0;
    std::uint64_t next_check_ = 0;
};

} // namespace varve::detail::query_text

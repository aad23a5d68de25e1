#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <varve/inspector.hpp>

#include "exchange.hpp"
#include "game/mailbox.hpp"

namespace varve::detail::inspector {

/// Empty unless all of the text is a number that fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && stop == text.data() + text.size() ? std::optional(number)
                                                                     : std::nullopt;
}

/// From "42v3".
[[nodiscard]] std::optional<Entity> parse_entity(std::string_view text);

/// Picks one page out of a sequence as it goes by.
class Pager {
public:
    Pager(std::uint64_t offset, std::uint64_t limit) : offset_(offset), limit_(limit) {}

    /// Counts one more element, and says whether it is on the page.
    bool take() {
        const std::uint64_t position = seen_++;
        return position >= offset_ && position - offset_ < limit_;
    }

    /// Whether so many past the page have gone by that counting should stop.
    [[nodiscard]] bool has_counted_enough() const {
        return has_more() && seen_ - offset_ - limit_ >= counted_ahead;
    }

    /// Whether an element past the page has gone by.
    [[nodiscard]] bool has_more() const { return seen_ > offset_ && seen_ - offset_ > limit_; }
    [[nodiscard]] std::uint64_t seen() const { return seen_; }

private:
    static constexpr std::uint64_t counted_ahead = 10'000;

    std::uint64_t offset_;
    std::uint64_t limit_;
    std::uint64_t seen_ = 0;
};

/// One GET in progress: its parameters, the frame that it reads, and its time limit. Members throw
/// a `Refusal` for a parameter that is missing or wrong.
class Reading {
public:
    Reading(const Request& request, const Frame& frame, const InspectorOptions& options,
            const Mailbox& mailbox);

    [[nodiscard]] const Frame& frame() const { return frame_; }
    [[nodiscard]] const InspectorOptions& options() const { return options_; }

    [[nodiscard]] bool has(std::string_view name) const;
    [[nodiscard]] const std::string& text(std::string_view name) const;
    [[nodiscard]] Entity entity(std::string_view name) const;
    [[nodiscard]] double real(std::string_view name, double fallback) const;
    [[nodiscard]] std::uint64_t count(std::string_view name, std::uint64_t fallback,
                                      std::uint64_t most = ~std::uint64_t{0}) const;

    /// By "offset" and "limit".
    [[nodiscard]] Pager pager() const;

    /// That of the tick in this parameter, or without it the latest.
    [[nodiscard]] const Snapshot& snapshot(std::string_view name = "tick") const;

    [[nodiscard]] bool has_time() const;

    /// Both throw once the time is up. `step` is for each turn of a tight loop.
    void check_time() const;
    void step();

private:
    const Request& request_;
    const Frame& frame_;
    const InspectorOptions& options_;
    const Mailbox& mailbox_;
    Clock::time_point deadline_;
    std::uint32_t steps_ = 0;
};

} // namespace varve::detail::inspector

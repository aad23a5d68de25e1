// Numbers are kept as text until their type is known, so that none is rounded on the way.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace varve::detail::io::json {

struct Decimal {
    // Empty unless all of the text is a JSON number.
    static std::optional<Decimal> parse(std::string_view text) noexcept;

    [[nodiscard]] bool is_whole() const noexcept;

    // Of the part before the point. Empty if that needs more than 64 bits.
    [[nodiscard]] std::optional<std::uint64_t> magnitude() const noexcept;

    bool is_negative = false;
    std::string_view whole;
    std::string_view fraction;
    std::int64_t exponent = 0;
};

} // namespace varve::detail::io::json

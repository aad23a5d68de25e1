#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace survivors {

/// Nothing, unless all of the text is the digits of a number that fits.
inline std::optional<std::uint64_t> whole_number(std::string_view text) {
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_whole = error == std::errc{} && stop == text.data() + text.size();
    return is_whole ? std::optional(number) : std::nullopt;
}

} // namespace survivors

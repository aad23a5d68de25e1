#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace varve::detail {

// The length of the UTF-8 sequence that `text` starts with, or zero if it is not a valid one.
inline std::size_t utf8_length(std::string_view text) noexcept {
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) {
        return 1;
    }
    if (length == 1 || length > 4 || length > text.size()) {
        return 0;
    }
    std::uint32_t point = lead & (0x7fU >> length);
    for (const char letter : text.substr(1, length - 1)) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte >> 6U != 2) {
            return 0;
        }
        point = point << 6U | (byte & 0x3fU);
    }
    constexpr std::uint32_t least[] = {0x80, 0x800, 0x10000};
    const bool surrogate = point >= 0xd800 && point < 0xe000;
    return point >= least[length - 2] && point <= 0x10ffff && !surrogate ? length : 0;
}

} // namespace varve::detail

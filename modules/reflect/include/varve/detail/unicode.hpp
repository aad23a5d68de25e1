// UTF-8 and UTF-16, for the modules that read or print text.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace varve::detail {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// What stands for a UTF-16 character that the text ends within: the start of a UTF-8 one.
inline constexpr std::string_view cut_character = "\xf0";

struct Character {
    std::uint32_t code = 0xfffd;
    std::size_t size = 0; // Zero if the bytes are not UTF-8.
};

// Whether the byte is part of a character, but not its first.
inline bool is_continuation(char byte) noexcept {
    return static_cast<unsigned char>(byte) >> 6U == 2;
}

// The text must not be empty. Overlong forms and surrogates are not UTF-8.
inline Character first_character(std::string_view text) noexcept {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return {lead, 1};
    }
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 1 || size > 4 || size > text.size()) {
        return {};
    }
    std::uint32_t code = lead & (0x7fU >> size);
    for (std::size_t at = 1; at != size; ++at) {
        if (!is_continuation(text[at])) {
            return {};
        }
        code = code << 6U | (static_cast<unsigned char>(text[at]) & 0x3fU);
    }
    constexpr std::uint32_t least[] = {0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    const bool is_valid = code >= least[size - 2] && code <= 0x10ffff && !is_surrogate;
    return is_valid ? Character{code, size} : Character{};
}

[[nodiscard]] std::size_t count_characters(std::string_view text) noexcept;

// The longest start of the text that is UTF-8.
[[nodiscard]] std::string_view valid_start(std::string_view text) noexcept;

[[nodiscard]] inline bool is_utf8(std::string_view text) noexcept {
    return valid_start(text).size() == text.size();
}

// Adds at most three bytes for every two, and one more. What was not valid is still not valid.
void append_from_utf16(std::string& text, std::string_view bytes, std::endian order);

} // namespace varve::detail

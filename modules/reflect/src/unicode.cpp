#include <varve/detail/unicode.hpp>

#include <algorithm>

namespace varve::detail {
namespace {

void append_code_point(std::string& text, std::uint32_t code) {
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const std::uint32_t lead = more == 0 ? 0 : 0xff80U >> more;
    text += static_cast<char>(lead | code >> (6 * more));
    for (unsigned left = more; left-- != 0;) {
        text += static_cast<char>(0x80U | (code >> (6 * left) & 0x3fU));
    }
}

bool is_high_surrogate(std::uint32_t unit) noexcept {
    return unit >= 0xd800 && unit <= 0xdbff;
}

bool is_low_surrogate(std::uint32_t unit) noexcept {
    return unit >= 0xdc00 && unit <= 0xdfff;
}

} // namespace

std::size_t count_characters(std::string_view text) noexcept {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string_view valid_start(std::string_view text) noexcept {
    std::string_view rest = text;
    while (!rest.empty()) {
        const std::size_t size = first_character(rest).size;
        if (size == 0) {
            break;
        }
        rest.remove_prefix(size);
    }
    text.remove_suffix(rest.size());
    return text;
}

void append_from_utf16(std::string& text, std::string_view bytes, std::endian order) {
    const std::size_t high = order == std::endian::big ? 0 : 1;
    const auto unit = [&](std::size_t at) {
        return std::uint32_t{static_cast<unsigned char>(bytes[at + high])} << 8U |
               static_cast<unsigned char>(bytes[at + 1 - high]);
    };
    std::size_t at = 0;
    for (; at + 2 <= bytes.size(); at += 2) {
        std::uint32_t code = unit(at);
        if (is_high_surrogate(code)) {
            if (at + 4 > bytes.size()) {
                break;
            }
            if (is_low_surrogate(unit(at + 2))) {
                at += 2;
                code = 0x10000 + ((code & 0x3ffU) << 10U | (unit(at) & 0x3ffU));
            }
        }
        append_code_point(text, code);
    }
    if (at != bytes.size()) {
        text += cut_character;
    }
}

} // namespace varve::detail

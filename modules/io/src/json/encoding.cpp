#include "json/encoding.hpp"

#include <cstdint>
#include <string_view>

namespace varve::detail::io::json {
namespace {

void append_code_point(std::string& text, std::uint32_t code) {
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const std::uint32_t lead = more == 0 ? 0 : 0xff80U >> more;
    text += static_cast<char>(lead | code >> (6 * more));
    for (unsigned left = more; left-- != 0;) {
        text += static_cast<char>(0x80U | (code >> (6 * left) & 0x3fU));
    }
}

// `high` is the position of the high byte in each unit.
void append_utf16(std::string& text, std::string_view bytes, std::size_t high) {
    const auto unit = [&](std::size_t at) {
        return std::uint32_t{static_cast<unsigned char>(bytes[at + high])} << 8U |
               static_cast<unsigned char>(bytes[at + 1 - high]);
    };
    std::size_t at = bytes.size() >= 2 && unit(0) == 0xfeff ? 2 : 0;
    for (; at + 2 <= bytes.size(); at += 2) {
        std::uint32_t code = unit(at);
        if (code >> 10U == 0x36) {
            if (at + 4 > bytes.size()) {
                break;
            }
            if (unit(at + 2) >> 10U == 0x37) {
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

} // namespace

// JSON starts with an ASCII character, so a zero among the first two bytes means UTF-16.
std::string decode_text(std::span<const std::byte> file, std::size_t spare, Budget& budget) {
    const std::string_view bytes(reinterpret_cast<const char*>(file.data()), file.size());
    const bool is_big = bytes.starts_with("\xfe\xff") || bytes.starts_with('\0');
    const bool is_little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
    const std::size_t most = is_big || is_little ? bytes.size() / 2 * 3 + 1 : bytes.size();
    budget.charge(most + spare, 1);
    std::string text;
    text.reserve(most + spare);
    if (is_big || is_little) {
        append_utf16(text, bytes, is_big ? 0 : 1);
    } else {
        text += bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
    }
    return text;
}

} // namespace varve::detail::io::json

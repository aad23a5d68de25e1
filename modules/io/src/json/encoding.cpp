#include "json/encoding.hpp"

#include <bit>
#include <string_view>

#include <varve/detail/unicode.hpp>

namespace varve::detail::io::json {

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
        const bool has_mark = bytes.starts_with(is_big ? "\xfe\xff" : "\xff\xfe");
        append_from_utf16(text, bytes.substr(has_mark ? 2 : 0),
                          is_big ? std::endian::big : std::endian::little);
    } else {
        text += bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    }
    return text;
}

} // namespace varve::detail::io::json

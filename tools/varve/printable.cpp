#include "printable.hpp"

#include <cstddef>
#include <cstdint>

#include <varve/detail/unicode.hpp>

namespace varve::command {
namespace {

bool is_control(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::string printable(std::string_view text) {
    std::string shown;
    std::size_t copied = 0;
    for (std::size_t at = 0; at != text.size();) {
        const auto [code, size] = detail::first_character(text.substr(at));
        if (size != 0 && !is_control(code)) {
            at += size;
            continue;
        }
        shown += text.substr(copied, at - copied);
        shown += "\\u";
        for (const unsigned shift : {12U, 8U, 4U, 0U}) {
            shown += "0123456789abcdef"[code >> shift & 15U];
        }
        at += size != 0 ? size : 1;
        copied = at;
    }
    shown += text.substr(copied);
    return shown;
}

} // namespace varve::command

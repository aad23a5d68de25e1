#include "printable.hpp"

#include <cstddef>
#include <cstdint>

namespace varve::command {
namespace {

struct Character {
    std::uint32_t code = 0xfffd;
    std::size_t size = 0; // Zero if the bytes are not UTF-8.
};

Character first_character(std::string_view text) {
    const std::uint32_t lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return {lead, 1};
    }
    const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || size > text.size()) {
        return {};
    }
    std::uint32_t code = lead & (0x7fU >> size);
    for (const char letter : text.substr(1, size - 1)) {
        const std::uint32_t byte = static_cast<unsigned char>(letter);
        if ((byte & 0xc0U) != 0x80) {
            return {};
        }
        code = code << 6U | (byte & 0x3fU);
    }
    constexpr std::uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[size] || code > 0x10ffff || is_surrogate ? Character{}
                                                                 : Character{code, size};
}

bool is_control(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::string printable(std::string_view text) {
    std::string shown;
    std::size_t copied = 0;
    for (std::size_t at = 0; at != text.size();) {
        const auto [code, size] = first_character(text.substr(at));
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

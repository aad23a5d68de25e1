#include "syntax/source.hpp"

#include <algorithm>
#include <fstream>
#include <numeric>
#include <vector>

namespace varve::detail::script {
namespace {

bool is_continuation(char byte) noexcept {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
}

std::size_t line_start(std::string_view text, std::size_t offset) noexcept {
    return text.substr(0, offset).rfind('\n') + 1;
}

std::string position_of(Place place) {
    const std::string_view before = std::string_view(place.source->text).substr(0, place.offset);
    const std::string_view line = before.substr(line_start(before, before.size()));
    return place.source->name + ':' + std::to_string(std::ranges::count(before, '\n') + 1) + ':' +
           std::to_string(std::ssize(line) - std::ranges::count_if(line, is_continuation) + 1);
}

// The line, or the part of a long one around the place, with a caret below it.
std::string excerpt_of(Place place) {
    constexpr std::size_t reach = 100;
    const std::string_view text = place.source->text;
    const std::size_t at = std::min<std::size_t>(place.offset, text.size());
    std::size_t first = std::max(line_start(text, at), at - std::min(at, reach));
    std::size_t last = std::min({text.find('\n', at), text.size(), at + reach});
    while (first < at && is_continuation(text[first])) {
        ++first;
    }
    while (last < text.size() && is_continuation(text[last])) {
        ++last;
    }
    std::string line = "\n    ";
    std::string caret = line;
    for (std::size_t index = first; index < last; ++index) {
        const char byte = text[index];
        line += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
        if (index < at && !is_continuation(byte)) {
            caret += ' ';
        }
    }
    return line + caret + '^';
}

char folded(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Insertions, deletions, changes and swaps of neighbours. Case is free.
std::size_t edits_between(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    for (std::size_t down = 1; down <= from.size(); ++down) {
        two_above.swap(above);
        above.swap(row);
        row[0] = down;
        for (std::size_t at = 1; at <= to.size(); ++at) {
            const std::size_t change = folded(from[down - 1]) == folded(to[at - 1]) ? 0 : 1;
            row[at] = std::min({above[at] + 1, row[at - 1] + 1, above[at - 1] + change});
            if (down > 1 && at > 1 && from[down - 1] == to[at - 2] &&
                from[down - 2] == to[at - 1]) {
                row[at] = std::min(row[at], two_above[at - 2] + 1);
            }
        }
    }
    return row.back();
}

void append_code_point(std::string& text, std::uint32_t code) {
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | code >> (6 * more));
    for (unsigned left = more; left-- != 0;) {
        text += static_cast<char>(0x80U | (code >> (6 * left) & 0x3fU));
    }
}

// `high` is the position of the high byte in each unit. What is damaged comes out as bad UTF-8.
std::string from_utf16(std::string_view bytes, std::size_t high) {
    const auto unit = [&](std::size_t at) {
        return std::uint32_t{static_cast<unsigned char>(bytes[at + high])} << 8U |
               static_cast<unsigned char>(bytes[at + 1 - high]);
    };
    std::string text;
    for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
        std::uint32_t code = unit(at);
        if (code >> 10U == 0x36 && at + 4 <= bytes.size() && unit(at + 2) >> 10U == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3ffU) << 10U | (unit(at) & 0x3ffU));
        }
        append_code_point(text, code);
    }
    return bytes.size() % 2 == 0 ? text : text + '\xff';
}

} // namespace

Failure Fault::failure() const {
    if (place.source == nullptr) {
        return {code, message};
    }
    std::string text = position_of(place) + ": " + message + excerpt_of(place);
    if (caller.source != nullptr) {
        text += '\n' + position_of(caller) + ": reached from here" + excerpt_of(caller);
    }
    return {code, std::move(text)};
}

void fail(Place place, std::string message) {
    throw Fault(place, std::move(message), Errc::invalid_script);
}

void fail(std::string message) {
    fail({}, std::move(message));
}

void fail_limit(Place place, std::string_view what, std::string_view limit, std::uint64_t value) {
    throw Fault(place,
                std::string(what) + ": the limit is " + std::to_string(value) +
                    ". If that is meant, raise ScriptLimits::" + std::string(limit) + '.',
                Errc::limit_reached);
}

std::string in_quotes(std::string_view name) {
    constexpr std::size_t longest = 200;
    const std::string_view shown = name.substr(0, valid_utf8(name.substr(0, longest)));
    return '\'' + std::string(shown) + (shown.size() < name.size() ? "...'" : "'");
}

std::string suggest(std::string_view name, std::span<const std::string> candidates) {
    constexpr std::size_t longest = 64;
    const std::string* best = nullptr;
    std::size_t fewest = std::min<std::size_t>(name.size() / 3, 3) + 1;
    for (const std::string& candidate : candidates) {
        if (name.size() <= longest && candidate.size() < name.size() + fewest &&
            candidate != name) {
            if (const std::size_t edits = edits_between(name, candidate); edits < fewest) {
                fewest = edits;
                best = &candidate;
            }
        }
    }
    return best != nullptr ? " Did you mean " + in_quotes(*best) + '?' : "";
}

std::size_t valid_utf8(std::string_view text) noexcept {
    std::size_t at = 0;
    while (at < text.size()) {
        const auto lead = static_cast<unsigned char>(text[at]);
        if (lead < 0x80) {
            ++at;
            continue;
        }
        const std::size_t more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
        if (lead < 0xc2 || lead > 0xf4 || at + more >= text.size()) {
            break;
        }
        std::uint32_t code = lead & (0x3fU >> more);
        for (const char byte : text.substr(at + 1, more)) {
            if (!is_continuation(byte)) {
                return at;
            }
            code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
        }
        constexpr std::uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
        if (code < lowest[more] || code > 0x10ffff || code >> 11U == 0x1b) {
            break;
        }
        at += more + 1;
    }
    return at;
}

// No script has a zero byte, so one near the start means UTF-16 without a mark.
void decode(Source& source, std::string_view bytes) {
    constexpr std::size_t sample = 256;
    const std::size_t zero = bytes.substr(0, sample).find('\0');
    std::string converted;
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        bytes = converted = from_utf16(bytes, bytes[0] == '\xff' ? 1 : 0);
    } else if (zero != std::string_view::npos) {
        bytes = converted = from_utf16(bytes, zero % 2);
    }
    bytes.remove_prefix(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);

    std::string& text = source.text;
    text.reserve(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (bytes[at] != '\r' || !bytes.substr(at + 1).starts_with('\n')) {
            text += bytes[at] == '\r' ? '\n' : bytes[at];
        }
    }
    if (const std::size_t good = std::min(valid_utf8(text), text.find('\0')); good < text.size()) {
        text.resize(good);
        fail({&source, good},
             "the text is neither UTF-8 nor UTF-16 from here on. Save the file as UTF-8.");
    }
}

std::optional<std::string> read_bytes(const std::filesystem::path& file, std::size_t most) {
    std::error_code error;
    std::ifstream stream;
    if (std::filesystem::is_regular_file(file, error)) {
        stream.open(file, std::ios::binary);
    }
    std::string bytes;
    char block[4096];
    while (stream.is_open() && stream.good() && bytes.size() <= most) {
        stream.read(block, sizeof(block));
        bytes.append(block, static_cast<std::size_t>(stream.gcount()));
    }
    return stream.is_open() && !stream.bad() ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string text_of(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

} // namespace varve::detail::script

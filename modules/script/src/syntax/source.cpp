#include "syntax/source.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

#include <varve/detail/spelling.hpp>
#include <varve/detail/unicode.hpp>

namespace varve::detail::script {
namespace {

std::size_t line_start(std::string_view text, std::size_t offset) noexcept {
    return text.substr(0, offset).rfind('\n') + 1;
}

std::string position_of(Place place) {
    const std::string_view before = std::string_view(place.source->text).substr(0, place.offset);
    const std::string_view line = before.substr(line_start(before, before.size()));
    return place.source->name + ':' + std::to_string(std::ranges::count(before, '\n') + 1) + ':' +
           std::to_string(count_characters(line) + 1);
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
    const std::string_view shown = valid_start(name.substr(0, longest));
    return '\'' + std::string(shown) + (shown.size() < name.size() ? "...'" : "'");
}

std::string suggest(std::string_view name, std::span<const std::string> candidates) {
    constexpr std::size_t longest = 64;
    const std::string* best = nullptr;
    std::size_t fewest = std::min<std::size_t>(name.size() / 3, 3) + 1;
    for (const std::string& candidate : candidates) {
        if (name.size() <= longest && candidate.size() < name.size() + fewest &&
            candidate != name) {
            if (const std::size_t edits = edit_distance(name, candidate); edits < fewest) {
                fewest = edits;
                best = &candidate;
            }
        }
    }
    return best != nullptr ? " Did you mean " + in_quotes(*best) + '?' : "";
}

// No script has a zero byte, so one near the start means UTF-16 without a mark.
void decode(Source& source, std::string_view bytes) {
    constexpr std::size_t sample = 256;
    const std::size_t zero = bytes.substr(0, sample).find('\0');
    std::string converted;
    const bool has_mark = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    if (has_mark || zero != std::string_view::npos) {
        const bool is_big = has_mark ? bytes[0] == '\xfe' : zero % 2 == 0;
        append_from_utf16(converted, bytes, is_big ? std::endian::big : std::endian::little);
        bytes = converted;
    }
    bytes.remove_prefix(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);

    std::string& text = source.text;
    text.reserve(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (bytes[at] != '\r' || !bytes.substr(at + 1).starts_with('\n')) {
            text += bytes[at] == '\r' ? '\n' : bytes[at];
        }
    }
    if (const std::size_t good = std::min(valid_start(text).size(), text.find('\0'));
        good < text.size()) {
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

#include "json/message.hpp"

#include <algorithm>

#include <varve/detail/spelling.hpp>
#include <varve/detail/unicode.hpp>
#include <varve/reflect/text.hpp>

namespace varve::detail::io::json {
namespace {

constexpr std::size_t longest_excerpt = 100;

} // namespace

std::string shorten(std::string_view text) {
    if (text.size() <= longest_excerpt) {
        return std::string(text);
    }
    std::size_t size = longest_excerpt;
    while (size != 0 && is_continuation(text[size])) {
        --size;
    }
    return std::string(text.substr(0, size)) + "...";
}

std::string quote(std::string_view text) {
    std::string quoted;
    append_json(quoted, shorten(text));
    return quoted;
}

void add_key_to_path(std::string& path, std::string_view key) {
    const auto is_plain = [](char letter) {
        return letter == '_' || (letter >= '0' && letter <= '9') ||
               (to_lower(letter) >= 'a' && to_lower(letter) <= 'z');
    };
    if (!key.empty() && std::ranges::all_of(key, is_plain)) {
        path += (path.empty() ? "" : ".") + shorten(key);
    } else {
        path += '[' + quote(key) + ']';
    }
}

void add_index_to_path(std::string& path, std::size_t index) {
    path += '[' + std::to_string(index) + ']';
}

std::string describe_place(std::string_view text, std::size_t offset, const std::string& path) {
    std::size_t line = 1;
    std::size_t column = 1;
    for (std::size_t at = 0; at != offset; ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
            ++line;
            column = 1;
        } else if (!is_continuation(text[at])) {
            ++column;
        }
    }
    return "line " + std::to_string(line) + ", column " + std::to_string(column) +
           (path.empty() ? "" : ", at " + path);
}

std::string suggest(std::string_view wrong, std::span<const std::string_view> names) {
    if (wrong.size() > longest_excerpt) {
        return {};
    }
    std::size_t fewest = std::clamp<std::size_t>(wrong.size() / 3, 1, 3) + 1;
    std::string_view nearest;
    for (const std::string_view name : names) {
        // "Position" is near "game.Position".
        for (const std::string_view form : {name, name.substr(name.rfind('.') + 1)}) {
            if (form.size() >= wrong.size() + fewest || wrong.size() >= form.size() + fewest) {
                continue;
            }
            if (const std::size_t edits = edit_distance(wrong, form);
                edits < fewest && edits < std::max(wrong.size(), form.size())) {
                fewest = edits;
                nearest = name;
            }
        }
    }
    return nearest.empty() ? "" : " Did you mean " + quote(nearest) + "?";
}

std::string suggest_or_list(std::string_view wrong, std::span<const std::string_view> names) {
    std::string advice = suggest(wrong, names);
    if (!advice.empty() || names.empty() || names.size() > 12) {
        return advice;
    }
    for (std::size_t at = 0; at != names.size(); ++at) {
        advice += at == 0 ? " Use " : at + 1 == names.size() ? " or " : ", ";
        advice += quote(names[at]);
    }
    return advice + '.';
}

} // namespace varve::detail::io::json

#include "json/message.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <varve/reflect/text.hpp>

namespace varve::detail::io::json {
namespace {

constexpr std::size_t longest_excerpt = 100;

bool is_continuation(char byte) noexcept {
    return static_cast<unsigned char>(byte) >> 6U == 2;
}

char to_lower(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Letters to add, drop, change or swap with a neighbour. Case is free.
std::size_t count_edits(std::string_view from, std::string_view to) {
    std::vector<std::size_t> older(to.size() + 1);
    std::vector<std::size_t> old(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    const auto same = [&](std::size_t i, std::size_t j) {
        return to_lower(from[i - 1]) == to_lower(to[j - 1]);
    };
    for (std::size_t i = 1; i <= from.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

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
            if (const std::size_t edits = count_edits(wrong, form);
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

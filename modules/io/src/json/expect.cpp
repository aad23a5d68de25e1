#include "json/expect.hpp"

#include <algorithm>

#include "json/message.hpp"

namespace varve::detail::io::json {

void refuse_at(Node node, const std::string& cause, Errc code) {
    const bool is_ended = cause.ends_with('.') || cause.ends_with('?');
    refuse(code, (code == Errc::corrupt ? "it is corrupt: " : "") + node.place() + ": " + cause +
                     (is_ended ? "" : "."));
}

void refuse_at(Node node, const Problem& problem) {
    constexpr std::string_view opening = "it is corrupt: ";
    const auto& [code, message] = problem.failure;
    refuse_at(node, message.substr(message.starts_with(opening) ? opening.size() : 0), code);
}

void refuse_kind(Node node, const std::string& wanted) {
    const std::string found = node.kind() == Kind::object   ? "an object"
                              : node.kind() == Kind::array  ? "an array"
                              : node.kind() == Kind::string ? "the string " + quote(node.text())
                                                            : shorten(node.text());
    refuse_at(node, "expected " + wanted + ", found " + found + ".");
}

void refuse_repeated_key(Node member) {
    refuse_at(member, "the key " + quote(member.key()) + " is repeated. Keep one.");
}

Node expect_array(Node node) {
    if (node && node.kind() != Kind::array) {
        refuse_kind(node, "an array");
    }
    return node;
}

Node expect_object(Node node) {
    if (node && node.kind() != Kind::object) {
        refuse_kind(node, "an object");
    }
    return node;
}

std::string_view expect_string(Node node) {
    if (node.kind() != Kind::string) {
        refuse_kind(node, "a string");
    }
    return node.text();
}

bool expect_bool(Node node) {
    if (node.kind() != Kind::boolean) {
        refuse_kind(node, "true or false");
    }
    return node.text() == "true";
}

std::size_t expect_word(Node node, std::span<const std::string_view> words) {
    const std::string_view word = expect_string(node);
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
        refuse_at(node, quote(word) + " is not allowed here." + suggest_or_list(word, words));
    }
    return static_cast<std::size_t>(found - words.begin());
}

Node expect_member(Node object, std::string_view key) {
    const Node member = expect_object(object).find(key);
    if (!member) {
        refuse_at(object, "the key " + quote(key) + " is missing.");
    }
    return member;
}

void sort_members(Node object, std::span<const std::string_view> keys, std::span<Node> members) {
    for (const Node member : expect_object(object)) {
        const auto found = std::ranges::find(keys, member.key());
        if (found == keys.end()) {
            refuse_at(member, "the key " + quote(member.key()) + " is unknown." +
                                  suggest_or_list(member.key(), keys));
        }
        Node& place = members[static_cast<std::size_t>(found - keys.begin())];
        if (place) {
            refuse_repeated_key(member);
        }
        place = member;
    }
}

} // namespace varve::detail::io::json

// Taking from a value what it must be, and refusing it with its place otherwise.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "json/document.hpp"

namespace varve::detail::io::json {

[[noreturn]] void refuse_at(Node node, const std::string& cause, Errc code = Errc::corrupt);
[[noreturn]] void refuse_at(Node node, const Problem& problem);

// "expected `wanted`, found ...".
[[noreturn]] void refuse_kind(Node node, const std::string& wanted);
[[noreturn]] void refuse_repeated_key(Node member);

// Calls `step()`, and gives the node's place to what the loader, the core or a type refuses in it.
template <class Step>
decltype(auto) blame(Node node, Step step) {
    try {
        return checked(step);
    } catch (const Problem& problem) {
        refuse_at(node, problem);
    }
}

// These two give the node back, and let none pass.
Node expect_array(Node node);
Node expect_object(Node node);

std::string_view expect_string(Node node);
bool expect_bool(Node node);

// The position of the string among the words.
std::size_t expect_word(Node node, std::span<const std::string_view> words);

// Refuses an object that lacks the key.
Node expect_member(Node object, std::string_view key);

void sort_members(Node object, std::span<const std::string_view> keys, std::span<Node> members);

// An object's member for each key, or none. It refuses other keys and repeated ones, and then the
// lack of one of the first `required`.
template <std::size_t Size>
std::array<Node, Size> expect_keys(Node object, const std::string_view (&keys)[Size],
                                   std::size_t required = 0) {
    std::array<Node, Size> members;
    sort_members(object, keys, members);
    for (std::size_t at = 0; at != required; ++at) {
        members[at] = members[at] ? members[at] : expect_member(object, keys[at]);
    }
    return members;
}

} // namespace varve::detail::io::json

#include "exchange.hpp"

#include <algorithm>
#include <charconv>

#include <varve/detail/spelling.hpp>

#include "json.hpp"

namespace varve::detail::inspector {

namespace {

// Takes the text up to the separator off the front, and the separator too.
std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view front = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), front.size() + 1));
    return front;
}

std::string unescape(std::string_view text) {
    std::string plain;
    for (; !text.empty(); text.remove_prefix(1)) {
        unsigned char byte = 0;
        if (text.size() >= 3 && text[0] == '%' &&
            std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3) {
            plain += static_cast<char>(byte);
            text.remove_prefix(2);
        } else {
            plain += text[0] == '+' ? ' ' : text[0];
        }
    }
    return plain;
}

} // namespace

Parameters parameters_of(std::string_view target) {
    Parameters parameters;
    for (take_until(target, '?'); !target.empty();) {
        std::string_view value = take_until(target, '&');
        const std::string_view name = take_until(value, '=');
        parameters.emplace(unescape(name), unescape(value));
    }
    return parameters;
}

Response to_response(const Refusal& refusal) {
    Json json;
    json.object([&] {
        json.key("error").object([&] {
            json.key("code").text(refusal.code);
            json.key("message").text(refusal.what());
            if (refusal.place) {
                json.key("offset").count(refusal.place->offset);
                json.key("size").count(refusal.place->size);
                json.key("suggestion").text(refusal.place->suggestion);
            }
        });
    });
    return {refusal.status, json.take()};
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), to_lower);
    return lower;
}

} // namespace varve::detail::inspector

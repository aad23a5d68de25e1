#include "exchange.hpp"

#include "json.hpp"

namespace varve::detail::inspector {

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
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

} // namespace varve::detail::inspector

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "problem.hpp"

namespace varve::detail::query_text {

struct Token {
    enum class Form : std::uint8_t { end, name, variable, string, symbol };

    Form form = Form::end;
    // A name is a path as `NamesView` reads it. A variable has no `$`, and a string no quotes.
    std::string text;
    Place place;

    [[nodiscard]] bool is(std::string_view symbol) const noexcept {
        return form == Form::symbol && text == symbol;
    }
};

// The last token is an `end`.
std::vector<Token> tokenize(std::string_view text);

} // namespace varve::detail::query_text

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "syntax/source.hpp"

namespace varve::detail::script {

struct Token {
    enum class Kind : std::uint8_t {
        end,
        newline,
        word,
        variable,
        number,
        string,
        character,
        symbol
    };

    [[nodiscard]] bool is(std::string_view symbol) const noexcept {
        return kind == Kind::symbol && text == symbol;
    }

    [[nodiscard]] bool is_word(std::string_view word) const noexcept {
        return kind == Kind::word && text == word;
    }

    [[nodiscard]] std::size_t end() const noexcept { return place.offset + text.size(); }

    Kind kind = Kind::end;
    std::string_view text; // As it is written, with any quotes or `$`.
    Place place;
    bool follows_space = false;
};

// Cuts a source, or the part of one that is inside a string, into tokens. It has no position of
// its own, so a parser can look ahead and go back at no cost.
class Lexer {
public:
    Lexer(const Source& source, std::size_t end) noexcept
        : source_(&source), text_(std::string_view(source.text).substr(0, end)) {}

    // The first token from `offset` on, after any spaces and comments.
    [[nodiscard]] Token token_at(std::size_t offset) const;

    // Without the spaces at either end.
    [[nodiscard]] std::string_view rest_of_line(std::size_t offset) const noexcept;

    [[nodiscard]] std::string_view text() const noexcept { return text_; }

    [[nodiscard]] Place place(std::size_t offset) const noexcept { return {source_, offset}; }

    // Each gives `offset` if none starts there.
    [[nodiscard]] std::size_t end_of_word(std::size_t offset) const noexcept;
    [[nodiscard]] std::size_t end_of_digits(std::size_t offset) const noexcept;

private:
    [[nodiscard]] char at(std::size_t offset) const noexcept {
        return offset < text_.size() ? text_[offset] : '\0';
    }

    [[nodiscard]] std::size_t skip_space(std::size_t offset) const;
    [[nodiscard]] std::size_t end_of_number(std::size_t offset) const noexcept;
    [[nodiscard]] std::size_t end_of_quotes(std::size_t offset) const;
    [[nodiscard]] std::size_t end_of_symbol(std::size_t offset) const;

    const Source* source_;
    std::string_view text_;
};

} // namespace varve::detail::script

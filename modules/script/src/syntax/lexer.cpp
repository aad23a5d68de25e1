#include "syntax/lexer.hpp"

#include <algorithm>

namespace varve::detail::script {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";

bool is_digit(char letter) noexcept {
    return letter >= '0' && letter <= '9';
}

bool is_letter(char letter) noexcept {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           static_cast<unsigned char>(letter) >= 0x80;
}

} // namespace

Token Lexer::token_at(std::size_t offset) const {
    using Kind = Token::Kind;
    const std::size_t start = skip_space(offset);
    const auto token = [&](Kind kind, std::size_t end) {
        return Token{kind, text_.substr(start, end - start), place(start), start != offset};
    };
    const char first = at(start);
    if (start == text_.size()) {
        return token(Kind::end, start);
    }
    if (first == '\n') {
        return token(Kind::newline, start + 1);
    }
    if (is_letter(first)) {
        return token(Kind::word, end_of_word(start));
    }
    if (first == '$' && end_of_word(start + 1) != start + 1) {
        return token(Kind::variable, end_of_word(start + 1));
    }
    if (is_digit(first)) {
        return token(Kind::number, end_of_number(start));
    }
    if (first == '"' || first == '`' || first == '\'') {
        return token(first == '\'' ? Kind::character : Kind::string, end_of_quotes(start));
    }
    return token(Kind::symbol, end_of_symbol(start));
}

std::string_view Lexer::rest_of_line(std::size_t offset) const noexcept {
    std::string_view line = text_.substr(offset, text_.find('\n', offset) - offset);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    return line.substr(0, line.find_last_not_of(" \t") + 1);
}

std::size_t Lexer::end_of_word(std::size_t offset) const noexcept {
    std::size_t end = offset;
    while ((is_letter(at(end)) || (end != offset && is_digit(at(end)))) &&
           !text_.substr(end).starts_with(no_break_space)) {
        ++end;
    }
    return end;
}

std::size_t Lexer::end_of_digits(std::size_t offset) const noexcept {
    while (is_digit(at(offset))) {
        ++offset;
    }
    return offset;
}

std::size_t Lexer::skip_space(std::size_t offset) const {
    while (true) {
        const std::string_view rest = text_.substr(offset);
        if (rest.starts_with(' ') || rest.starts_with('\t')) {
            ++offset;
        } else if (rest.starts_with(no_break_space)) {
            offset += no_break_space.size();
        } else if (rest.starts_with("//")) {
            offset += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            const std::size_t close = rest.find("*/", 2);
            if (close == std::string_view::npos) {
                fail(place(offset), "this comment has no closing '*/'.");
            }
            offset += close + 2;
        } else {
            return offset;
        }
    }
}

// It takes in any letters that follow, so that "10px" is one bad number. In "0..3" the dots are not
// the number's.
std::size_t Lexer::end_of_number(std::size_t offset) const noexcept {
    std::size_t end = end_of_digits(offset);
    if (at(end) == '.' && at(end + 1) != '.' && !is_letter(at(end + 1))) {
        end = end_of_digits(end + 1);
    }
    if ((at(end) == 'e' || at(end) == 'E') && (at(end + 1) == '-' || at(end + 1) == '+')) {
        end = end_of_digits(end + 2);
    }
    return end_of_word(end);
}

std::size_t Lexer::end_of_quotes(std::size_t offset) const {
    const char quote = at(offset);
    for (std::size_t end = offset + 1; end < text_.size(); ++end) {
        if (at(end) == quote) {
            return end + 1;
        }
        if (at(end) == '\n' && quote != '`') {
            break;
        }
        end += at(end) == '\\' ? 1U : 0U;
    }
    fail(place(offset), std::string("this text has no closing ") + quote +
                            (quote == '"' ? ". For several lines, use backticks." : "."));
}

std::size_t Lexer::end_of_symbol(std::size_t offset) const {
    for (const std::string_view pair :
         {"..", "->", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "+=", "*=", "#0"}) {
        if (text_.substr(offset).starts_with(pair)) {
            return offset + 2;
        }
    }
    if (std::string_view("{}()[]:;,.=+-*/%<>!&|@$").find(at(offset)) == std::string_view::npos) {
        fail(place(offset), "this character has no meaning here. Put such a name in quotes.");
    }
    return offset + 1;
}

} // namespace varve::detail::script

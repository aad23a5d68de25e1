// Numbers, characters, and strings with the expressions in them.
#include <bit>
#include <charconv>
#include <utility>

#include <varve/detail/parse_real.hpp>
#include <varve/detail/unicode.hpp>

#include "syntax/parser.hpp"

namespace varve::detail::script {
namespace {

// Empty for an escape that has no meaning, which then stays as it is written.
std::optional<char> unescaped(char letter, char quote) noexcept {
    constexpr std::string_view letters = "abfnrtv0\\\"'";
    constexpr std::string_view meanings{"\a\b\f\n\r\t\v\0\\\"'", letters.size()};
    if (letter == quote || letter == '$' || letter == '{' || letter == '}') {
        return letter;
    }
    const std::size_t found = quote == '`' ? std::string_view::npos : letters.find(letter);
    return found != std::string_view::npos ? std::optional(meanings[found]) : std::nullopt;
}

} // namespace

const Expr* Parser::read_number() {
    const Token token = take();
    Expr& number = new_expression(Expr::Kind::integer, token.place);
    const int base = token.text.starts_with("0x") || token.text.starts_with("0X")   ? 16
                     : token.text.starts_with("0b") || token.text.starts_with("0B") ? 2
                                                                                    : 10;
    bool is_valid = false;
    if (base == 10 && token.text.find_first_of(".eE") != std::string_view::npos) {
        const std::optional<double> real = parse_real(token.text);
        number.kind = Expr::Kind::real;
        number.bits = std::bit_cast<std::uint64_t>(real.value_or(0));
        is_valid = real.has_value();
    } else {
        const std::string_view digits = token.text.substr(base == 10 ? 0 : 2);
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), number.bits, base);
        is_valid = error == std::errc{} && end == digits.data() + digits.size();
    }
    if (!is_valid) {
        fail(token.place, in_quotes(token.text) + " is not a number that fits in 64 bits.");
    }
    return &number;
}

const Expr* Parser::read_character() {
    const Token token = take();
    const std::string_view inside = token.text.substr(1, token.text.size() - 2);
    const std::optional<char> letter = inside.size() == 1 ? inside[0]
                                       : inside.size() == 2 && inside[0] == '\\'
                                           ? unescaped(inside[1], '\'')
                                           : std::nullopt;
    if (!letter) {
        fail(token.place, "single quotes hold one ASCII character. For a string, use \"...\".");
    }
    Expr& character = new_expression(Expr::Kind::character, token.place);
    character.bits = static_cast<unsigned char>(*letter);
    return &character;
}

const Expr* Parser::read_string() {
    const Token token = token_;
    const Lexer outer = std::exchange(lexer_, Lexer(program_.source, token.end() - 1));
    const std::string_view text = lexer_.text();
    Expr& whole = new_expression(Expr::Kind::string, token.place);
    const auto end_piece = [&] {
        whole.kind = Expr::Kind::interpolation;
        if (!whole.text.empty()) {
            Expr& piece = new_expression(Expr::Kind::string, token.place);
            piece.text = std::exchange(whole.text, {});
            add_part(whole, &piece);
        }
    };
    for (std::size_t at = token.place.offset + 1; at < text.size();) {
        if (text[at] == '{' || (text[at] == '$' && lexer_.end_of_word(at + 1) != at + 1)) {
            end_piece();
            add_part(whole, read_embedded(at));
        } else if (text[at] == '\\') {
            const std::optional<char> letter = unescaped(text[at + 1], token.text[0]);
            whole.text += letter ? std::string_view(&*letter, 1) : text.substr(at, 2);
            at += 2;
        } else {
            whole.text += text[at++];
        }
    }
    if (whole.kind == Expr::Kind::interpolation) {
        end_piece();
    }
    lexer_ = outer;
    go_to(token.end());
    return &whole;
}

// `$name` or `{expression}`, from `offset`, which it moves past it. The text that follows is not
// made of tokens, so the closing brace is never taken as one.
const Expr* Parser::read_embedded(std::size_t& offset) {
    if (lexer_.text()[offset] == '$') {
        const std::size_t start = std::exchange(offset, lexer_.end_of_word(offset + 1));
        return &variable_named(lexer_.text().substr(start + 1, offset - start - 1),
                               lexer_.place(start));
    }
    const Place open = lexer_.place(offset);
    go_to(offset + 1);
    const Expr* value = read_expression();
    offset = token_.place.offset;
    if (token_.is(":")) {
        value = read_format(value, ++offset);
    }
    if (!lexer_.text().substr(offset).starts_with('}')) {
        fail(open, "this '{' in a string is not closed after its value. For a brace, write '\\{'.");
    }
    ++offset;
    return value;
}

const Expr* Parser::read_format(const Expr* value, std::size_t& offset) {
    Expr& formatted = new_expression(Expr::Kind::formatted, lexer_.place(offset));
    add_part(formatted, value);
    formatted.format = std::make_unique<Format>();
    Format& format = *formatted.format;
    const std::string_view text = lexer_.text();
    const auto is_any = [&](std::size_t at, std::string_view letters) {
        return at < text.size() && letters.find(text[at]) != std::string_view::npos;
    };
    const auto skip = [&](std::string_view letters) {
        return is_any(offset, letters) ? text[offset++] : '\0';
    };

    std::size_t fill_end = offset + 1;
    while (fill_end < text.size() && is_continuation(text[fill_end])) {
        ++fill_end;
    }
    if (!is_any(offset, "}") && is_any(fill_end, "<^>")) {
        format.fill = text.substr(offset, fill_end - offset);
        offset = fill_end;
    }
    format.align = is_any(offset, "<^>") ? text[offset++] : '>';
    format.has_sign = skip("+") != '\0';
    format.has_zeros = skip("0") != '\0';
    format.width = read_format_number(offset);
    if (skip(".") != '\0') {
        format.precision = read_format_number(offset);
        if (format.precision == nullptr) {
            fail(lexer_.place(offset), "expected a precision after the '.'.");
        }
    }
    format.exponent = skip("eE");
    adopt(formatted, format.width);
    adopt(formatted, format.precision);
    return &formatted;
}

// Null if there is none.
const Expr* Parser::read_format_number(std::size_t& offset) {
    const std::string_view rest = lexer_.text().substr(offset);
    const Place place = lexer_.place(offset);
    if (rest.starts_with('(')) {
        go_to(offset + 1);
        const Expr* const number = read_expression();
        if (!token_.is(")")) {
            fail_expected("')'");
        }
        offset = token_.end();
        return number;
    }
    if (const std::size_t digits = lexer_.end_of_digits(offset) - offset; digits != 0) {
        Expr& number = new_expression(Expr::Kind::integer, place);
        number.bits = ~std::uint32_t{0}; // It stays out of range if there are too many digits.
        const std::string_view text = rest.substr(0, digits);
        std::from_chars(text.data(), text.data() + text.size(), number.bits);
        offset += digits;
        return &number;
    }
    const std::size_t start = offset + (rest.starts_with('$') ? 1 : 0);
    const std::size_t end = lexer_.end_of_word(start);
    if (end == start || rest.starts_with("e}") || rest.starts_with("E}")) {
        return nullptr;
    }
    offset = end;
    return &variable_named(lexer_.text().substr(start, end - start), place);
}

Expr& Parser::variable_named(std::string_view name, Place place) {
    Name& path = new_name(place);
    path.path.emplace_back(std::string(name));
    Expr& variable = new_expression(Expr::Kind::path, place);
    variable.name = &path;
    variable.has_dollar = true;
    variable.slot = variables_.find(path.path[0].text);
    return variable;
}

} // namespace varve::detail::script

#include "lexer.hpp"

#include <varve/detail/spelling.hpp>
#include <varve/detail/unicode.hpp>

namespace varve::detail::query_text {
namespace {

bool is_name_letter(char letter) noexcept {
    const char lower = to_lower(letter);
    return (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' ||
           letter == '#' || static_cast<unsigned char>(letter) >= 0x80;
}

class Lexer {
public:
    explicit Lexer(std::string_view text) : text_(text) {
        for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
            size = first_character(text.substr(at)).size;
            if (size == 0) {
                reject({at, at + 1}, "the query is not UTF-8.");
            }
        }
        take(byte_order_mark);
    }

    Token next() {
        skip_blanks();
        const std::size_t begin = at_;
        Token token = read();
        token.place = {begin, at_};
        return token;
    }

private:
    [[nodiscard]] bool at_end() const noexcept { return at_ == text_.size(); }

    bool take(std::string_view expected) noexcept {
        const bool found = text_.substr(at_).starts_with(expected);
        at_ += found ? expected.size() : 0;
        return found;
    }

    void skip_blanks() {
        for (;;) {
            const std::size_t begin = at_;
            if (take("//")) {
                at_ = std::min(text_.find('\n', at_), text_.size());
            } else if (take("/*")) {
                const std::size_t end = text_.find("*/", at_);
                if (end == std::string_view::npos) {
                    reject({begin, at_}, "this comment has no '*/'.");
                }
                at_ = end + 2;
            } else if (!take(" ") && !take("\t") && !take("\r") && !take("\n")) {
                return;
            }
        }
    }

    Token read() {
        if (at_end()) {
            return {};
        }
        if (take("\"")) {
            return {Token::Form::string, read_string(), {}};
        }
        if (take("$")) {
            return {Token::Form::variable, read_name(), {}};
        }
        if (is_name_letter(text_[at_]) || text_[at_] == '\\') {
            const std::size_t begin = at_;
            std::string name = read_name();
            const bool is_any = at_ == begin + 1 && name == "_";
            return {is_any ? Token::Form::symbol : Token::Form::name, std::move(name), {}};
        }
        for (const std::string_view symbol :
             {"||", "==", "!=", "~=", ",", "(", ")", "[", "]", "{", "}", "!", "?", "|", "*"}) {
            if (take(symbol)) {
                return {Token::Form::symbol, std::string(symbol), {}};
            }
        }
        reject({at_, at_ + 1}, "this character has no meaning in a query.",
               text_[at_] == '='   ? "=="
               : text_[at_] == '&' ? ","
                                   : "");
    }

    std::string read_string() {
        const std::size_t begin = at_ - 1;
        std::string text;
        while (!take("\"")) {
            if (at_end() || text_[at_] == '\n') {
                reject({begin, at_}, "this string has no closing quote.");
            }
            if (take("\\\"")) {
                text += '"';
            } else if (take("\\\\")) {
                text += '\\';
            } else {
                text += text_[at_++];
            }
        }
        return text;
    }

    std::string read_name() {
        std::string name;
        while (!at_end()) {
            if (is_name_letter(text_[at_]) || text_[at_] == '.') {
                name += text_[at_++];
            } else if (take("::")) {
                name += "::";
            } else if (take("\\")) {
                read_escape(name);
            } else if (text_[at_] == '<') {
                read_template_arguments(name);
            } else {
                break;
            }
        }
        return name;
    }

    // A path keeps the backslash of the three characters that are special in it.
    void read_escape(std::string& name) {
        if (at_end()) {
            reject({at_ - 1, at_}, "a character must follow the backslash.");
        }
        const char letter = text_[at_++];
        if (letter == '.' || letter == '\\' || letter == '#') {
            name += '\\';
        }
        name += letter;
    }

    void read_template_arguments(std::string& name) {
        const std::size_t begin = at_;
        int depth = 0;
        do {
            if (at_end()) {
                reject({begin, begin + 1}, "this '<' has no '>'.");
            }
            depth += text_[at_] == '<' ? 1 : text_[at_] == '>' ? -1 : 0;
            name += text_[at_++];
        } while (depth != 0);
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace

std::vector<Token> tokenize(std::string_view text) {
    Lexer lexer(text);
    std::vector<Token> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().form != Token::Form::end);
    return tokens;
}

} // namespace varve::detail::query_text

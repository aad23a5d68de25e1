#include "json/syntax.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <vector>

#include <varve/detail/unicode.hpp>

#include "problem.hpp"
#include "json/decimal.hpp"
#include "json/document.hpp"
#include "json/message.hpp"

namespace varve::detail::io::json {
namespace {

class SyntaxScanner {
public:
    explicit SyntaxScanner(std::string_view text) noexcept : text_(text) {}

    void scan() {
        if (text_.find_first_not_of(spaces) == std::string_view::npos) {
            refuse(Errc::truncated, "it is truncated: it is empty.");
        }
        if (std::string_view("{[/#").find(next()) == std::string_view::npos) {
            refuse(Errc::corrupt, "it is not a Varve save: it is neither in the binary format nor "
                                  "a JSON object.");
        }
        scan_value();
        skip_spaces();
        if (at_ != text_.size()) {
            next();
            fail_expected("the end of the text");
        }
    }

private:
    static constexpr std::string_view spaces = " \t\r\n";

    // Into an array or an object. It has neither part between two members.
    struct Step {
        std::optional<std::string_view> key;
        std::optional<std::size_t> index;
    };

    [[nodiscard]] std::string place() const {
        std::string path;
        for (const Step& step : steps_) {
            if (step.key) {
                add_key_to_path(path, *step.key);
            } else if (step.index) {
                add_index_to_path(path, *step.index);
            }
        }
        return describe_place(text_, at_, path);
    }

    [[noreturn]] void fail(const std::string& cause) const {
        refuse(Errc::corrupt, "it is not valid JSON: " + place() + ": " + cause + ".");
    }

    [[noreturn]] void fail_truncated() {
        at_ = text_.size();
        refuse(Errc::truncated, "it is truncated: the text ends early, on " + place() + ".");
    }

    [[noreturn]] void fail_expected(const std::string& wanted) {
        const std::string_view rest = text_.substr(at_);
        if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
            fail("JSON has no comments. Remove this one");
        }
        if (rest.starts_with('\'') || rest.starts_with("\xe2\x80\x9c")) {
            fail("a string needs straight double quotes");
        }
        if (rest.starts_with("\xc2\xa0")) {
            fail("this is a no-break space. Use a plain one");
        }
        const std::string_view found = word().empty() ? rest.substr(0, character_size()) : word();
        fail("expected " + wanted + ", found " + (rest[0] == '"' ? "a string" : quote(found)));
    }

    void skip_spaces() noexcept {
        at_ = std::min(text_.find_first_not_of(spaces, at_), text_.size());
    }

    [[nodiscard]] bool ends_at(std::size_t offset) const {
        return offset == text_.size() || text_.substr(offset) == cut_character;
    }

    // The first byte of the next token, which must exist.
    char next() {
        skip_spaces();
        if (ends_at(at_)) {
            fail_truncated();
        }
        return text_[at_];
    }

    [[nodiscard]] std::string_view word() const {
        const std::string_view rest = text_.substr(at_);
        return rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_+-."
                                                     "ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    }

    [[nodiscard]] std::size_t character_size() const noexcept {
        const auto lead = static_cast<unsigned char>(text_[at_]);
        return lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    }

    void scan_value() {
        const char first = next();
        if (first == '{' || first == '[') {
            scan_container(first == '{' ? '}' : ']');
        } else if (first == '"') {
            scan_string();
        } else {
            scan_word();
        }
    }

    void scan_container(char closer) {
        if (steps_.size() == nesting_limit) {
            refuse(Errc::limit_reached, "it is nested more than " + std::to_string(nesting_limit) +
                                            " deep, on " + describe_place(text_, at_, {}) + ".");
        }
        ++at_;
        steps_.emplace_back();
        for (std::size_t index = 0; next() != closer; ++index) {
            if (index != 0) {
                scan_comma(closer);
            }
            if (closer == '}') {
                scan_key();
            } else {
                steps_.back().index = index;
            }
            scan_value();
            steps_.back() = {};
        }
        steps_.pop_back();
        ++at_;
    }

    void scan_comma(char closer) {
        if (next() != ',') {
            fail_expected(std::string("a comma or ") + closer);
        }
        const std::size_t comma = at_++;
        if (next() == closer) {
            at_ = comma;
            fail("a trailing comma is not allowed. Remove it");
        }
    }

    void scan_key() {
        if (next() != '"') {
            fail_expected("a key in double quotes");
        }
        const std::size_t start = at_ + 1;
        scan_string();
        steps_.back().key = text_.substr(start, at_ - 1 - start);
        if (next() != ':') {
            fail_expected("a colon");
        }
        ++at_;
    }

    void scan_word() {
        const std::string_view found = word();
        if (found == "true" || found == "false" || found == "null" || Decimal::parse(found)) {
            at_ += found.size();
        } else if (ends_at(at_ + found.size())) {
            fail_truncated();
        } else if (found == "NaN" || found == "Infinity" || found == "-Infinity") {
            fail("JSON has no " + std::string(found) + ". Write it as the string " + quote(found));
        } else if (found.find_first_of("+-.0123456789") == 0) {
            fail(shorten(found) + " is not a JSON number. Write one such as -0.5 or 1e3, or put "
                                  "text in double quotes");
        } else {
            fail_expected("a value");
        }
    }

    void scan_string() {
        for (++at_; ahead(1) != "\"";) {
            const auto byte = static_cast<unsigned char>(text_[at_]);
            if (byte == '\\') {
                scan_escape();
            } else if (byte == '\n' || byte == '\r') {
                fail(R"(the string has no closing quote on its line. Add one, or write \n)");
            } else if (byte < 0x20) {
                fail("a control character in a string must be written as " + quote(ahead(1)));
            } else {
                scan_character();
            }
        }
        ++at_;
    }

    // A closing quote among its bytes shows that the text was not cut within it.
    void scan_character() {
        const std::size_t size = character_size();
        if (static_cast<unsigned char>(text_[at_]) >= 0x80 &&
            (text_.substr(at_, size).find('"') != std::string_view::npos ||
             !is_utf8(ahead(size)))) {
            fail("the text is not valid Unicode here. Save the file as UTF-8");
        }
        at_ += size;
    }

    void scan_escape() {
        if (const char letter = ahead(2)[1]; letter != 'u') {
            if (std::string_view(R"("\/bfnrt)").find(letter) == std::string_view::npos) {
                fail(R"(this is not an escape of JSON. Write a backslash as \\)");
            }
            at_ += 2;
            return;
        }
        const unsigned half = escaped_unit(0) >> 10U;
        if (half == 0x37 || (half == 0x36 && (ahead(7)[6] != '\\' || ahead(8)[7] != 'u' ||
                                              escaped_unit(6) >> 10U != 0x37))) {
            fail("this escape is half of a surrogate pair, and the other half is missing");
        }
        at_ += half == 0x36 ? 12 : 6;
    }

    unsigned escaped_unit(std::size_t offset) {
        const char* const digits = ahead(offset + 6).data() + offset + 2;
        unsigned unit = 0;
        if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) {
            fail(R"(the escape \u needs four hexadecimal digits)");
        }
        return unit;
    }

    // The next bytes, which must exist.
    std::string_view ahead(std::size_t size) {
        if (size > text_.size() - at_) {
            fail_truncated();
        }
        return text_.substr(at_, size);
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::vector<Step> steps_;
};

} // namespace

void explain_syntax(std::string_view text) {
    SyntaxScanner(text).scan();
}

} // namespace varve::detail::io::json

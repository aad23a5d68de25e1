#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include <varve/reflect/text.hpp>

#include "exchange.hpp"

namespace varve::detail::inspector {

/// Writes one JSON value, and puts in the commas.
class Json {
public:
    static constexpr std::size_t max_bytes = std::size_t{16} << 20U;

    template <class F>
    void object(const F& write_members) {
        enclose('{', write_members, '}');
    }

    template <class F>
    void array(const F& write_elements) {
        enclose('[', write_elements, ']');
    }

    /// An array, with a call of `write` for each element.
    template <class Range, class F>
    void list(const Range& elements, const F& write) {
        array([&] {
            for (const auto& element : elements) {
                write(element);
            }
        });
    }

    Json& key(std::string_view name) {
        text(name);
        text_ += ':';
        needs_comma_ = false;
        return *this;
    }

    void text(std::string_view value) { append_json(next(), value); }
    void raw(std::string_view json) { next() += json; }
    void null() { raw("null"); }
    void flag(bool value) { raw(value ? "true" : "false"); }
    void count(std::uint64_t value) { raw(std::to_string(value)); }
    void id(Entity entity) { entity ? text(to_string(entity)) : null(); }

    /// Null unless it is finite.
    void real(double value) {
        char digits[32];
        const char* const end = std::to_chars(digits, std::end(digits), value).ptr;
        std::isfinite(value) ? raw({digits, end}) : null();
    }

    [[nodiscard]] std::string take() { return std::move(text_); }

private:
    std::string& next() {
        if (text_.size() > max_bytes) {
            throw Refusal(422, "answer_too_large",
                          "the answer would be over 16 MiB. Ask with a lower 'limit'.");
        }
        if (std::exchange(needs_comma_, true)) {
            text_ += ',';
        }
        return text_;
    }

    template <class F>
    void enclose(char open, const F& write, char close) {
        next() += open;
        needs_comma_ = false;
        write();
        text_ += close;
        needs_comma_ = true;
    }

    std::string text_;
    bool needs_comma_ = false;
};

} // namespace varve::detail::inspector

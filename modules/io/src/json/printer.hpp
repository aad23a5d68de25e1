#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <varve/reflect.hpp>

#include "sink.hpp"

namespace varve::detail::io::json {

// Lays out JSON, and hands it to a sink in pieces.
class Printer {
public:
    enum class Layout : std::uint8_t { line_each, one_line };

    explicit Printer(Sink& sink) noexcept : sink_(sink) {}

    // Each starts a member of the innermost array or object, whose value must follow.
    Printer& item();
    Printer& key(std::string_view name);

    void open(char bracket, Layout layout = Layout::line_each);
    void close();

    void string(std::string_view value);
    void word(std::string_view value) { text_ += value; }
    void value(ValueView value) { append_json(text_, value); }

    void finish();

private:
    struct Level {
        char closer;
        Layout layout;
        bool is_empty = true;
    };

    void start_line();
    void flush();

    Sink& sink_;
    std::string text_;
    std::vector<Level> levels_;
    std::uint64_t written_ = 0;
};

} // namespace varve::detail::io::json

#include "json/printer.hpp"

#include <utility>

#include <varve/io.hpp>

#include "problem.hpp"

namespace varve::detail::io::json {

Printer& Printer::item() {
    constexpr std::size_t piece_size = std::size_t{64} << 10U;
    if (text_.size() >= piece_size) {
        flush();
    }
    Level& level = levels_.back();
    if (!std::exchange(level.is_empty, false)) {
        text_ += level.layout == Layout::one_line ? ", " : ",";
    }
    if (level.layout == Layout::line_each) {
        start_line();
    }
    return *this;
}

Printer& Printer::key(std::string_view name) {
    item().string(name);
    text_ += ": ";
    return *this;
}

void Printer::open(char bracket, Layout layout) {
    text_ += bracket;
    levels_.push_back({bracket == '{' ? '}' : ']', layout});
}

void Printer::close() {
    const Level level = levels_.back();
    levels_.pop_back();
    if (level.layout == Layout::line_each && !level.is_empty) {
        start_line();
    }
    text_ += level.closer;
}

void Printer::string(std::string_view value) {
    append_json(text_, value);
}

void Printer::finish() {
    text_ += '\n';
    flush();
}

void Printer::start_line() {
    text_ += '\n';
    text_.append(2 * levels_.size(), ' ');
}

// A file that could not be loaded again is not written.
void Printer::flush() {
    written_ += text_.size();
    if (written_ > limits::json_size) {
        refuse(Errc::limit_reached, "it would be larger than the " +
                                        std::to_string(limits::json_size) +
                                        " bytes that JSON may have. Use the binary format.");
    }
    sink_.write(std::as_bytes(std::span(text_)));
    text_.clear();
}

} // namespace varve::detail::io::json

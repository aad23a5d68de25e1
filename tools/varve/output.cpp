#include "output.hpp"

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

#include "printable.hpp"

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace varve::command {
namespace {

[[noreturn]] void fail_to_print() {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

} // namespace

void print_line(std::string_view line) {
    const std::string shown = printable(line) + '\n';
    if (std::fwrite(shown.data(), 1, shown.size(), stdout) != shown.size()) {
        fail_to_print();
    }
}

void print_lines(std::string_view text) {
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        print_line(line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
}

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        fail_to_print();
    }
}

void print_error(std::string_view message) {
    std::fprintf(stderr, "varve: %s\n", printable(message).c_str());
}

void print_error_lines(std::string_view message) {
    std::size_t end = message.find('\n');
    print_error(message.substr(0, end));
    while (end != std::string_view::npos) {
        message.remove_prefix(end + 1);
        end = message.find('\n');
        std::fprintf(stderr, "%s\n", printable(message.substr(0, end)).c_str());
    }
}

bool is_terminal([[maybe_unused]] std::FILE* stream) {
#if __has_include(<unistd.h>)
    return isatty(fileno(stream)) != 0;
#else
    return false;
#endif
}

} // namespace varve::command

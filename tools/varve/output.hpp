// All that the command prints goes through here, and so through `printable`.
#pragma once

#include <cstdio>
#include <string_view>

namespace varve::command {

/// To standard output. Each throws if it cannot write.
void print_line(std::string_view line);
void print_lines(std::string_view text);
void flush_output();

/// To standard error, after the command's name.
void print_error(std::string_view message);

/// The same for a message that shows a line of text under it, whose line breaks are kept.
void print_error_lines(std::string_view message);

[[nodiscard]] bool is_terminal(std::FILE* stream);

} // namespace varve::command

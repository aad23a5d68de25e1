// Whole files. Each function throws std::runtime_error, with the path and the reason.
#pragma once

#include <string>
#include <string_view>

namespace survivors {

std::string read_file(const std::string& path);

void write_file(const std::string& path, std::string_view bytes);

/// Finds out before a game that it could not be written after it. A file that is there stays whole.
void check_writable(const std::string& path);

} // namespace survivors

#pragma once

#include <string>

#include "canvas.hpp"

namespace traffic {

/// Both explain a failure on stderr. The first tells, before a long run, that the second would fail
/// for want of libpng or of a place to write.
[[nodiscard]] bool can_write_png(const std::string& path);
[[nodiscard]] bool write_png(const Canvas& canvas, const std::string& path);

} // namespace traffic

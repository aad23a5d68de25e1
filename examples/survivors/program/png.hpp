#pragma once

#include <string>

#include "canvas.hpp"

namespace survivors {

/// The bytes of a PNG file, at twice the canvas's size. Throws std::runtime_error without libpng.
std::string to_png(const Canvas& canvas);

} // namespace survivors

#include "png.hpp"

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#ifdef VARVE_HAS_PNG
#include <png.h>
#endif

namespace survivors {

#ifdef VARVE_HAS_PNG

std::string to_png(const Canvas& canvas) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = 2 * Canvas::width;
    image.height = 2 * Canvas::height;
    image.format = PNG_FORMAT_RGB;

    std::vector<std::uint8_t> rgb;
    for (std::size_t y = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x) {
            const std::uint32_t colour = canvas.pixels()[y / 2 * Canvas::width + x / 2];
            for (const unsigned shift : {16U, 8U, 0U}) {
                rgb.push_back(static_cast<std::uint8_t>(colour >> shift));
            }
        }
    }
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
        throw std::runtime_error(image.message);
    }
    bytes.resize(size);
    return bytes;
}

#else

std::string to_png(const Canvas& /*canvas*/) {
    throw std::runtime_error("--screenshot needs libpng. Install libpng-dev and build again");
}

#endif

} // namespace survivors

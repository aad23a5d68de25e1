#include "png.hpp"

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#ifdef VARVE_HAS_PNG
#include <png.h>
#endif

namespace traffic {

namespace {

bool complain(const std::string& path, const char* reason) {
    std::fprintf(stderr, "varve-traffic: cannot write '%s': %s.\n", path.c_str(), reason);
    return false;
}

} // namespace

#ifdef VARVE_HAS_PNG

bool can_write_png(const std::string& path) {
    std::FILE* const file = std::fopen(path.c_str(), "ab");
    return (file != nullptr && std::fclose(file) == 0) || complain(path, std::strerror(errno));
}

bool write_png(const Canvas& canvas, const std::string& path) {
    std::vector<std::uint8_t> bytes;
    bytes.reserve(canvas.pixels().size() * 3);
    for (const std::uint32_t rgb : canvas.pixels()) {
        for (const unsigned shift : {16U, 8U, 0U}) {
            bytes.push_back(static_cast<std::uint8_t>(rgb >> shift));
        }
    }
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(canvas.camera().width);
    image.height = static_cast<png_uint_32>(canvas.camera().height);
    image.format = PNG_FORMAT_RGB;

    // Not png_image_write_to_file, which on failure removes the path, whatever that names.
    std::FILE* const file = std::fopen(path.c_str(), "wb");
    if (file == nullptr) {
        return complain(path, std::strerror(errno));
    }
    const bool written = png_image_write_to_stdio(&image, file, 0, bytes.data(), 0, nullptr) != 0;
    const bool closed = std::fclose(file) == 0;
    return (written && closed) || complain(path, written ? std::strerror(errno) : image.message);
}

#else

bool can_write_png(const std::string& path) {
    return complain(path, "this build has no libpng. Install libpng-dev and build again");
}

bool write_png(const Canvas& /*canvas*/, const std::string& path) {
    return can_write_png(path);
}

#endif

} // namespace traffic

#include "files.hpp"

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <stdexcept>

namespace survivors {

namespace {

[[noreturn]] void fail(const std::string& verb, const std::string& path, const char* reason) {
    throw std::runtime_error("cannot " + verb + " '" + path + "': " + reason);
}

} // namespace

std::string read_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    for (std::array<char, 4096> block{}; file;) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
        if (bytes.size() > std::size_t{64} << 20U) {
            fail("read", path, "it is over 64 MiB");
        }
    }
    if (!file.eof()) {
        fail("read", path, std::strerror(errno));
    }
    return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
    if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
        fail("write", path, std::strerror(errno));
    }
}

void check_writable(const std::string& path) {
    if (!std::ofstream(path, std::ios::app)) {
        fail("write", path, std::strerror(errno));
    }
}

} // namespace survivors

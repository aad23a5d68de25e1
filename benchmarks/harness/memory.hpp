// Probes of the memory that this process holds. They need Linux and glibc.
#pragma once

#include <malloc.h>

#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>

namespace bench {

inline double process_status_bytes(std::string_view field) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(field)) {
            return std::stod(line.substr(field.size())) * 1024;
        }
    }
    std::abort();
}

// Both leave out file-backed pages, that is, the program's code.
inline double resident_bytes() {
    return process_status_bytes("RssAnon:");
}
inline double peak_resident_bytes() {
    return process_status_bytes("VmHWM:") - process_status_bytes("RssFile:");
}

inline double heap_bytes() {
    const auto info = mallinfo2();
    return double(info.uordblks + info.hblkhd);
}

} // namespace bench

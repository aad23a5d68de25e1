#include "fuzz.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

void varve::fuzz::add_seed(const std::filesystem::path& corpus, std::string_view bytes) {
    static int count = 0;
    std::filesystem::create_directories(corpus);
    std::ofstream(corpus / ("seed-" + std::to_string(count++)), std::ios::binary) << bytes;
}

void varve::fuzz::require(bool holds, const char* promise) {
    if (!holds) {
        std::fprintf(stderr, "broken promise: %s\n", promise);
        std::abort();
    }
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const char* const last = (*arguments)[*count - 1];
    if (*count > 1 && last[0] != '-' && !std::filesystem::is_regular_file(last)) {
        varve::fuzz::write_seeds(last);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    varve::fuzz::try_input({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)

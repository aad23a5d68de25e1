#include "binary/format.hpp"

#ifdef VARVE_HAS_XXH_DISPATCH
#include <xxh_x86dispatch.h> // It replaces the function below with one that suits the CPU.
#else
#include <xxhash.h>
#endif

namespace varve::detail::io {

std::uint64_t checksum(const void* bytes, std::size_t size, std::uint64_t chain) noexcept {
    return XXH3_64bits_withSeed(bytes, size, chain);
}

} // namespace varve::detail::io

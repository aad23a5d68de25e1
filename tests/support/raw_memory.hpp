// Aligned memory that does not come from operator new.
#pragma once

#include <cstddef>
#include <cstdlib>

#ifdef _WIN32
#include <malloc.h>
#endif

namespace varve::test {

// Null if there is no memory. Windows has no std::aligned_alloc.
inline void* allocate_raw(std::size_t size, std::size_t alignment) noexcept {
#ifdef _WIN32
    return _aligned_malloc(size == 0 ? 1 : size, alignment);
#else
    if (alignment <= alignof(std::max_align_t)) {
        return std::malloc(size == 0 ? 1 : size);
    }
    return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
#endif
}

inline void free_raw(void* memory) noexcept {
#ifdef _WIN32
    _aligned_free(memory);
#else
    std::free(memory);
#endif
}

} // namespace varve::test

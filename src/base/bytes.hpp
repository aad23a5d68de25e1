#pragma once

#include <cstddef>
#include <cstring>

#include <varve/detail/compiler.hpp>

namespace varve::detail {

// Copies from `Chunk` to twice `Chunk` bytes, as two pieces that may overlap.
template <std::size_t Chunk>
struct SmallCopier {
    std::size_t size;

    VARVE_INLINE void operator()(void* to, const void* from) const noexcept {
        std::byte head[Chunk];
        std::byte tail[Chunk];
        std::memcpy(head, from, Chunk);
        std::memcpy(tail, static_cast<const std::byte*>(from) + size - Chunk, Chunk);
        std::memcpy(to, head, Chunk);
        std::memcpy(static_cast<std::byte*>(to) + size - Chunk, tail, Chunk);
    }
};

// Calls `use(copy)` with a function like memmove, made without a call for the usual sizes.
template <class Use>
VARVE_INLINE void with_copier(std::size_t size, Use use) noexcept {
    if (size - 8 <= 8) {
        use(SmallCopier<8>{size});
    } else if (size - 4 < 4) {
        use(SmallCopier<4>{size});
    } else if (size - 16 <= 16) {
        use(SmallCopier<16>{size});
    } else if (size != 0) {
        use([size](void* to, const void* from) { std::memmove(to, from, size); });
    }
}

VARVE_INLINE void copy_bytes(void* to, const void* from, std::size_t size) noexcept {
    with_copier(size, [=](auto copy) VARVE_INLINE_LAMBDA { copy(to, from); });
}

// Copies `middle` to `to`, and then `from` to `middle`.
VARVE_INLINE void pass_bytes(void* to, void* middle, const void* from, std::size_t size) noexcept {
    with_copier(size, [=](auto copy) VARVE_INLINE_LAMBDA {
        copy(to, middle);
        copy(middle, from);
    });
}

} // namespace varve::detail

#pragma once

#include <cstddef>
#include <cstdint>

#include "base/allocator.hpp"
#include "base/bits.hpp"

namespace varve::detail {

// Raw memory that never moves and is all taken back at once.
class Arena {
public:
    explicit Arena(Account& account) noexcept : account_(account), chunks_(&account) {}
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() { release(); }

    // `size` is not zero.
    [[nodiscard]] VARVE_INLINE void* allocate(std::size_t size, std::size_t alignment) {
        if (std::uint64_t{round_up(next_, alignment)} + size > end_) [[unlikely]] {
            open_chunk(size + alignment);
        }
        const std::uintptr_t address = round_up(next_, alignment);
        next_ = address + size;
        return reinterpret_cast<void*>(address);
    }

    // Takes everything back and keeps the chunks.
    void reset() noexcept;
    void release() noexcept;

private:
    struct Chunk {
        void* memory;
        std::size_t size;
    };

    void open_chunk(std::size_t size);

    Account& account_;
    Vector<Chunk> chunks_;
    std::size_t opened_ = 0;
    std::uintptr_t next_ = 0;
    std::uintptr_t end_ = 0;
};

} // namespace varve::detail

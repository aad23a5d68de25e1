#pragma once

#include <cstddef>
#include <mutex>

#include "base/allocator.hpp"

namespace varve::detail {

// Equal blocks that never move, for the values of one stable component. A fresh slab is handed out
// in address order, so values made together stay together.
class BoxPool {
public:
    BoxPool(Account& account, std::size_t size, std::size_t alignment) noexcept;
    BoxPool(const BoxPool&) = delete;
    BoxPool& operator=(const BoxPool&) = delete;
    ~BoxPool();

    [[nodiscard]] std::size_t in_use() const noexcept { return capacity_ - available_; }

    // After this, `count` boxes can be taken.
    void reserve(std::size_t count);
    [[nodiscard]] void* take() noexcept;
    void give_back(void* box) noexcept;

    // Frees the slabs that have no box in use.
    void trim() noexcept;

    // For command buffers, which construct immovable values from their own threads.
    [[nodiscard]] void* take_locked();
    void give_back_locked(void* box) noexcept;

private:
    struct Slab {
        std::byte* memory;
        std::size_t boxes;
        std::size_t unused; // Counted by `trim`.
    };

    void push(void* box) noexcept;
    void* pop() noexcept;
    Slab& slab_of(const void* box) noexcept;

    Account& account_;
    Vector<Slab> slabs_;
    std::size_t box_size_;
    std::size_t alignment_;
    std::size_t capacity_ = 0;
    std::size_t available_ = 0;
    void* free_ = nullptr; // Each free box starts with the address of the next.
    std::mutex mutex_;
};

} // namespace varve::detail

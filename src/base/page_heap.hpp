#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bits.hpp"

namespace varve::detail {

// The default home of a world's pages: large regions, cut up by size class and merged again on
// release, so that memory freed by one table can serve a table with another row size.
//
// A small world takes small regions from the ordinary heap. Past 1 MiB, regions are huge pages,
// because page faults and TLB misses are most of the cost of spawning and of lookups by id.
class PageHeap {
public:
    PageHeap() noexcept = default;
    PageHeap(const PageHeap&) = delete;
    PageHeap& operator=(const PageHeap&) = delete;
    ~PageHeap();

    // Null if the system has no more memory.
    [[nodiscard]] void* allocate(std::size_t size, std::size_t alignment) noexcept;
    void deallocate(void* memory, std::size_t alignment) noexcept;

    // Gives wholly free regions back to the system.
    void trim() noexcept;

    [[nodiscard]] std::size_t held() const noexcept { return held_; }

private:
    struct Block;
    struct Region;

    static constexpr std::size_t class_count = 256;

    Block* find_free(std::size_t size) noexcept;
    Block* add_region(std::size_t size) noexcept;
    void release(Region* region) noexcept;
    void split(Block* block, std::size_t size) noexcept;
    void link(Block* block) noexcept;
    void unlink(Block* block) noexcept;

    Block* free_lists_[class_count] = {};
    Word filled_classes_[class_count / 64] = {};
    Region* regions_ = nullptr;
    std::size_t held_ = 0;
};

} // namespace varve::detail

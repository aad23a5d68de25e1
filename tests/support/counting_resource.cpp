#include "support/counting_resource.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include <gtest/gtest.h>

#include "support/raw_memory.hpp"

namespace varve::test {
namespace {

// Sits just before each block.
struct Header {
    std::size_t size;
    std::size_t alignment;
};

std::size_t padding_for(std::size_t alignment) {
    return std::max(alignment, sizeof(Header));
}

} // namespace

void* CountingResource::do_allocate(std::size_t size, std::size_t alignment) {
    const std::size_t padding = padding_for(alignment);
    void* const start = allocate_raw(padding + size, padding);
    if (start == nullptr) {
        throw std::bad_alloc();
    }
    EXPECT_FALSE(busy_.exchange(true)) << "two threads are in the memory resource";
    std::byte* const memory = static_cast<std::byte*>(start) + padding;
    ::new (memory - sizeof(Header)) Header{size, alignment};
    std::memset(memory, 0xa5, size); // Nothing may count on fresh memory being zero.
    bytes_ += size;
    ++allocations_;
    busy_ = false;
    return memory;
}

void CountingResource::do_deallocate(void* memory, std::size_t size, std::size_t alignment) {
    EXPECT_FALSE(busy_.exchange(true)) << "two threads are in the memory resource";
    const Header header = static_cast<const Header*>(memory)[-1];
    EXPECT_EQ(size, header.size);
    EXPECT_EQ(alignment, header.alignment);
    free_raw(static_cast<std::byte*>(memory) - padding_for(header.alignment));
    bytes_ -= header.size;
    busy_ = false;
}

bool CountingResource::do_is_equal(const memory_resource& other) const noexcept {
    return this == &other;
}

} // namespace varve::test

#include "memory.hpp"

#include <algorithm>
#include <cstdint>
#include <new>
#include <string>

#include "arguments.hpp"

namespace varve::c_api {
namespace {

// `malloc(0)` may give null, which would read as a failure.
std::size_t size_to_ask(std::size_t size) noexcept {
    return std::max<std::size_t>(size, 1);
}

void* allocate_from(const VarveAllocator& allocator, std::size_t size, std::size_t alignment) {
    void* const block = allocator.allocate(size_to_ask(size), alignment, allocator.user);
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    if (reinterpret_cast<std::uintptr_t>(block) % alignment != 0) {
        allocator.deallocate(block, size_to_ask(size), alignment, allocator.user);
        fail_argument("allocator.allocate", "ignored the alignment of " +
                                                std::to_string(alignment) +
                                                " that it was given, as malloc would.");
    }
    return block;
}

} // namespace

CMemory::Start::Start(const VarveAllocator& allocator)
    : memory_(::new (allocate_from(allocator, sizeof(CMemory), alignof(CMemory)))
                  CMemory(allocator)) {}

void CMemory::release(void* block, std::size_t size, std::size_t alignment) noexcept {
    {
        const std::lock_guard lock(mutex_);
        if (block != nullptr) {
            allocator_.deallocate(block, size_to_ask(size), alignment, allocator_.user);
        }
        if (--holders_ != 0) {
            return;
        }
    }
    const VarveAllocator allocator = allocator_;
    this->~CMemory();
    allocator.deallocate(this, sizeof(CMemory), alignof(CMemory), allocator.user);
}

void* CMemory::do_allocate(std::size_t size, std::size_t alignment) {
    const std::lock_guard lock(mutex_);
    void* const block = allocate_from(allocator_, size, alignment);
    ++holders_;
    return block;
}

void CMemory::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
    release(block, size, alignment);
}

bool CMemory::do_is_equal(const memory_resource& other) const noexcept {
    return this == &other;
}

} // namespace varve::c_api

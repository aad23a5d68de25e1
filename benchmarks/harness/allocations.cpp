#include "harness/allocations.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "harness/expect.hpp"

namespace {

std::atomic<std::uint64_t> calls = 0;

void* counted(void* memory) {
    bench::expect(memory != nullptr, "enough memory");
    calls.fetch_add(1, std::memory_order_relaxed);
    return memory;
}

} // namespace

std::uint64_t bench::allocations() {
    return calls;
}

// The standard library's other forms call these.
void* operator new(std::size_t size) {
    return counted(std::malloc(std::max<std::size_t>(size, 1)));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    const auto unit = std::size_t(alignment);
    return counted(std::aligned_alloc(unit, (size / unit + 1) * unit));
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    std::free(memory);
}

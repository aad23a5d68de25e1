#include "base/platform.hpp"

#include <cstdint>
#include <new>

#include <varve/detail/compiler.hpp>

#include "base/bits.hpp"

#if defined(__linux__) && !defined(VARVE_STANDARD_CXX)
#include <linux/membarrier.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#define VARVE_LINUX 1
#endif

#ifdef VARVE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace varve::detail {

#ifdef VARVE_LINUX

// Only an aligned range can be backed by huge pages, so this maps extra and cuts off both ends.
void* map_region(std::size_t size) noexcept {
    void* const mapping = mmap(nullptr, size + huge_page_size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return nullptr;
    }
    const auto address = reinterpret_cast<std::uintptr_t>(mapping);
    const std::size_t lead = round_up(address, huge_page_size) - address;
    std::byte* const region = static_cast<std::byte*>(mapping) + lead;
    if (lead != 0) {
        munmap(mapping, lead);
    }
    munmap(region + size, huge_page_size - lead);
    madvise(region, size, MADV_HUGEPAGE);
    return region;
}

void unmap_region(void* region, std::size_t size) noexcept {
    munmap(region, size);
}

bool can_fence_all_threads() noexcept {
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

void fence_all_threads() noexcept {
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
}

#else

void* map_region(std::size_t size) noexcept {
    return ::operator new(size, std::align_val_t{64}, std::nothrow);
}

void unmap_region(void* region, std::size_t /*size*/) noexcept {
    ::operator delete(region, std::align_val_t{64});
}

bool can_fence_all_threads() noexcept {
    return false;
}

void fence_all_threads() noexcept {}

#endif

void poison([[maybe_unused]] const void* memory, [[maybe_unused]] std::size_t size) noexcept {
#ifdef VARVE_ADDRESS_SANITIZER
    ASAN_POISON_MEMORY_REGION(memory, size);
#endif
}

void unpoison([[maybe_unused]] const void* memory, [[maybe_unused]] std::size_t size) noexcept {
#ifdef VARVE_ADDRESS_SANITIZER
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
#endif
}

void relax_cpu() noexcept {
    VARVE_RELAX_CPU();
}

bool cpu_runs_vector_loop() noexcept {
    return VARVE_CPU_RUNS_VECTOR_LOOP();
}

} // namespace varve::detail

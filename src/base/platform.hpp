// All that Varve asks of the operating system and the CPU.
#pragma once

#include <cstddef>

namespace varve::detail {

inline constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

// Memory aligned to a cache line at least, on huge pages where the system has them. `size` is a
// multiple of `huge_page_size`. Null if there is no memory.
void* map_region(std::size_t size) noexcept;
void unmap_region(void* region, std::size_t size) noexcept;

// Tell AddressSanitizer, if it is in use, which bytes a program may touch.
void poison(const void* memory, std::size_t size) noexcept;
void unpoison(const void* memory, std::size_t size) noexcept;

// Whether `fence_all_threads` works here.
bool can_fence_all_threads() noexcept;

// Has the effect of a full memory fence on every thread of the process.
void fence_all_threads() noexcept;

// For each turn of a loop that waits for another thread.
void relax_cpu() noexcept;

bool cpu_runs_vector_loop() noexcept;

} // namespace varve::detail

#pragma once

#include <atomic>
#include <cstddef>
#include <memory_resource>

namespace varve::test {

// Never calls operator new. It fails the test if calls overlap, or if a block comes back with
// another size or alignment than it was asked for with.
class CountingResource final : public std::pmr::memory_resource {
public:
    // Held now.
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    // Ever made.
    [[nodiscard]] std::size_t allocations() const noexcept { return allocations_; }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override;

    std::size_t bytes_ = 0;
    std::size_t allocations_ = 0;
    std::atomic<bool> busy_ = false;
};

} // namespace varve::test

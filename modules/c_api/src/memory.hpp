#pragma once

#include <cstddef>
#include <memory_resource>
#include <mutex>

#include <varve/varve.h>

namespace varve::c_api {

// A C allocator as a memory resource.
//
// Its blocks can outlive their world: in handles, in snapshots, and in other worlds that restored
// those. So nobody owns it. It lives in a block of its own, and frees that with its last other one.
class CMemory final : public std::pmr::memory_resource {
public:
    // Makes one, and keeps it alive until it has blocks.
    class Start {
    public:
        explicit Start(const VarveAllocator& allocator);
        Start(const Start&) = delete;
        Start& operator=(const Start&) = delete;
        ~Start() { memory_->release(nullptr, 0, 0); }

        [[nodiscard]] CMemory& memory() const noexcept { return *memory_; }

    private:
        CMemory* memory_;
    };

private:
    explicit CMemory(const VarveAllocator& allocator) noexcept : allocator_(allocator) {}

    void release(void* block, std::size_t size, std::size_t alignment) noexcept;
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override;

    VarveAllocator allocator_;
    std::mutex mutex_; // Handles come and go outside the lock that the core takes.
    std::size_t holders_ = 1;
};

} // namespace varve::c_api

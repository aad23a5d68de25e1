#include "base/allocator.hpp"

#include "base/fail.hpp"

namespace varve::detail {
namespace {

[[noreturn]] void fail_out_of_memory([[maybe_unused]] std::size_t size) {
#if VARVE_EXCEPTIONS
    throw std::bad_alloc();
#else
    fail(Errc::limit_reached, "out of memory: the system refused ", size, " bytes.");
#endif
}

std::pmr::memory_resource& upstream(std::pmr::memory_resource* custom) noexcept {
    return custom != nullptr ? *custom : *std::pmr::new_delete_resource();
}

// Snapshots free memory from any thread, even after their world is gone, so the lock that keeps
// calls to a user's resource apart belongs to no world.
std::mutex& mutex_for(const std::pmr::memory_resource* resource) noexcept {
    static std::mutex stripes[32];
    return stripes[mix(reinterpret_cast<std::uintptr_t>(resource)) % std::size(stripes)];
}

} // namespace

Allocator::Allocator(std::pmr::memory_resource* custom) noexcept
    : custom_(custom), mutex_(custom != nullptr ? mutex_for(custom) : own_mutex_) {}

void* allocate_owner(std::pmr::memory_resource* custom, std::size_t size, std::size_t alignment) {
    const std::lock_guard lock(mutex_for(custom));
    return upstream(custom).allocate(size, alignment);
}

void deallocate_owner(std::pmr::memory_resource* custom, void* memory, std::size_t size,
                      std::size_t alignment) noexcept {
    const std::lock_guard lock(mutex_for(custom));
    upstream(custom).deallocate(memory, size, alignment);
}

void* Account::allocate_page(std::size_t size, std::size_t alignment) {
    if (allocator_.custom_ != nullptr) {
        return allocate(size, alignment);
    }
    if (keeper != nullptr) {
        keeper->before_allocation();
    }
    const std::lock_guard lock(allocator_.mutex_);
    void* const memory = allocator_.heap_.allocate(size, alignment);
    if (memory == nullptr) {
        fail_out_of_memory(size);
    }
    allocator_.page_bytes_ += size;
    held_ += size;
    return memory;
}

void Account::deallocate_page(void* memory, std::size_t size, std::size_t alignment) noexcept {
    give_back({this, memory, size, alignment, allocator_.custom_ == nullptr});
}

void Account::give_back(const Allocation& allocation) noexcept {
    if (keeper != nullptr) {
        keeper->retire(allocation);
    } else {
        allocation.release();
    }
}

void Allocation::release() const noexcept {
    Allocator& allocator = account->allocator_;
    const std::lock_guard lock(allocator.mutex_);
    if (is_page) {
        allocator.heap_.deallocate(memory, alignment);
        allocator.page_bytes_ -= size;
    } else {
        upstream(allocator.custom_).deallocate(memory, size, alignment);
    }
    account->held_ -= size;
}

std::size_t Account::held() const noexcept {
    const std::lock_guard lock(allocator_.mutex_);
    return held_;
}

void* Account::do_allocate(std::size_t size, std::size_t alignment) {
    if (keeper != nullptr) {
        keeper->before_allocation();
    }
    const std::lock_guard lock(allocator_.mutex_);
    void* const memory = upstream(allocator_.custom_).allocate(size, alignment);
    held_ += size;
    return memory;
}

void Account::do_deallocate(void* memory, std::size_t size, std::size_t alignment) {
    give_back({this, memory, size, alignment, false});
}

void Allocator::trim() noexcept {
    const std::lock_guard lock(mutex_);
    heap_.trim();
}

std::size_t Allocator::held_for_state() const noexcept {
    const std::lock_guard lock(mutex_);
    return entities.held_ + tables.held_ + sparse.held_ + stable.held_ + links.held_ +
           tracking.held_ + resources.held_ + bookkeeping.held_;
}

std::size_t Allocator::spare() const noexcept {
    const std::lock_guard lock(mutex_);
    return heap_.held() - page_bytes_;
}

} // namespace varve::detail

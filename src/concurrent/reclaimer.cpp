#include "concurrent/reclaimer.hpp"

#include <algorithm>

#include "base/platform.hpp"
#include "concurrent/latch.hpp"

namespace varve::detail {

Reclaimer::Reclaimer(Stripes& stripes, const Participants& participants, Account& account) noexcept
    : stripes_(stripes),
      participants_(participants),
      retired_(&account),
      readers_must_fence_(!can_fence_all_threads()) {}

void Reclaimer::set_keeper(Allocator& allocator, Keeper* keeper) noexcept {
    for (Account* account :
         {&allocator.entities, &allocator.tables, &allocator.sparse, &allocator.bookkeeping}) {
        account->keeper = keeper;
    }
}

void Reclaimer::watch(Allocator& allocator) noexcept {
    set_keeper(allocator, this);
}

void Reclaimer::stop_watching(Allocator& allocator) noexcept {
    stripes_.touch_all();
    wait_for_readers();
    for (const Retired& retired : retired_) {
        retired.allocation.release();
    }
    retired_.clear();
    set_keeper(allocator, nullptr);
}

std::size_t Reclaimer::collect() noexcept {
    if (!std::exchange(is_fenced_, true)) {
        fence_readers();
    }
    const std::uint64_t oldest = oldest_reader();
    std::size_t bytes = 0;
    auto retired = retired_.begin();
    for (; retired != retired_.end() && retired->version < oldest; ++retired) {
        bytes += retired->allocation.size;
        retired->allocation.release();
    }
    retired_.erase(retired_.begin(), retired);
    return bytes;
}

void Reclaimer::before_allocation() noexcept {
    if (in_session) {
        stripes_.touch_all();
    }
}

void Reclaimer::retire(const Allocation& allocation) noexcept {
    if (in_session) {
        stripes_.touch_all();
        const std::size_t count = retired_.size();
        if_memory_allows([&] { retired_.push_back({allocation, stripes_.clock()}); });
        if (retired_.size() != count) {
            is_fenced_ = false;
            return;
        }
        wait_for_readers();
    }
    allocation.release();
}

// After this, a reader's announcement is visible, or else its first check will fail.
void Reclaimer::fence_readers() const noexcept {
    fence(std::memory_order_seq_cst);
    const Participant* const first = participants_.first();
    if (!readers_must_fence_ && first != nullptr && first->next != nullptr) {
        fence_all_threads();
    }
}

std::uint64_t Reclaimer::oldest_reader() const noexcept {
    std::uint64_t oldest = ~std::uint64_t{0};
    for (const Participant* one = participants_.first(); one != nullptr; one = one->next) {
        const std::uint64_t version = one->announcement.load(std::memory_order_acquire);
        oldest = version != 0 ? std::min(oldest, version) : oldest;
    }
    return oldest;
}

// With every stripe touched, a reader that is once seen outside a read cannot get into another.
void Reclaimer::wait_for_readers() const noexcept {
    fence_readers();
    for (const Participant* one = participants_.first(); one != nullptr; one = one->next) {
        for (Backoff backoff; one->announcement.load(std::memory_order_acquire) != 0;) {
            backoff.wait();
        }
    }
}

} // namespace varve::detail

#include "concurrent/reclaimer.hpp"

#include <span>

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
    release_first(retired_.size());
    set_keeper(allocator, nullptr);
}

std::size_t Reclaimer::collect() noexcept {
    std::size_t bytes = 0;
    while (!retired_.empty() && !has_noticed_reader()) {
        bytes += release_first(fenced_);
        if (!retired_.empty()) {
            fence_readers();
            notice_readers();
            fenced_ = retired_.size();
        }
    }
    return bytes;
}

std::size_t Reclaimer::release_first(std::size_t count) noexcept {
    std::size_t bytes = 0;
    for (const Allocation& allocation : std::span(retired_).first(count)) {
        bytes += allocation.size;
        allocation.release();
    }
    retired_.erase(retired_.begin(), retired_.begin() + static_cast<std::ptrdiff_t>(count));
    fenced_ = 0;
    return bytes;
}

void Reclaimer::before_allocation() noexcept {
    if (in_session) {
        stripes_.expect_new_layout();
    }
}

void Reclaimer::retire(const Allocation& allocation) noexcept {
    if (in_session) {
        stripes_.expect_new_layout();
        const std::size_t count = retired_.size();
        if_memory_allows([&] { retired_.push_back(allocation); });
        if (retired_.size() != count) {
            return;
        }
        wait_for_readers();
    }
    allocation.release();
}

// After this, a reader's announcement is visible, or else that reader sees all earlier writes.
void Reclaimer::fence_readers() const noexcept {
    fence(std::memory_order_seq_cst);
    const Participant* const first = participants_.first();
    if (!readers_must_fence_ && first != nullptr && first->next != nullptr) {
        fence_all_threads();
    }
}

void Reclaimer::notice_readers() const noexcept {
    for (Participant* one = participants_.first(); one != nullptr; one = one->next) {
        Reading reading = Reading::yes;
        one->announcement.compare_exchange_strong(reading, Reading::noticed);
    }
}

bool Reclaimer::has_noticed_reader() const noexcept {
    const Participant* one = participants_.first();
    while (one != nullptr && one->announcement.load() != Reading::noticed) {
        one = one->next;
    }
    return one != nullptr;
}

// With every stripe touched, a read that starts later gets nowhere.
void Reclaimer::wait_for_readers() const noexcept {
    fence_readers();
    notice_readers();
    for (Backoff backoff; has_noticed_reader();) {
        backoff.wait();
    }
}

} // namespace varve::detail

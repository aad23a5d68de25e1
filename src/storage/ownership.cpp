#include "storage/ownership.hpp"

#include <utility>

#include "base/fail.hpp"

namespace varve::detail {

struct ThreadRecord {
    // A std::thread::id would not do: a new thread often gets that of one which has ended, and
    // would inherit its claims.
    std::uint64_t number = 0;
    const Deputy* innermost_deputy = nullptr;
};

namespace {

ThreadRecord& this_thread() noexcept {
    static std::atomic<std::uint64_t> count{0};
    thread_local ThreadRecord record{count.fetch_add(1, std::memory_order_relaxed) + 1};
    return record;
}

} // namespace

Ownership::Ownership(std::pmr::memory_resource& memory) noexcept
    : this_thread_(&this_thread), name_(&memory) {}

bool Ownership::is_owner() const noexcept {
    return holder_.load(std::memory_order_relaxed) == this_thread_().number;
}

bool Ownership::is_read_only() const noexcept {
    return holder_.load(std::memory_order_acquire) == readers;
}

bool Ownership::admits_reader() const noexcept {
    return is_read_only() || admits_writer();
}

bool Ownership::admits_writer() const noexcept {
    return is_owner() || Deputy::serves(*this);
}

// The holder may have changed since the check that failed.
void Ownership::refuse(std::string_view verb, std::string_view object) const {
    std::string message = text_of("cannot ", verb, object.empty() ? "" : " ", object);
    {
        const auto held = lock();
        const std::string_view name = name_;
        message +=
            is_read_only()
                ? text_of(": \"", name,
                          "\" has released the world as read-only. Call world.claim first, "
                          "once no other thread is reading.")
                : text_of(": the world is claimed by \"", name,
                          "\", which is another thread. Do it on that thread, record it in a "
                          "varve::Commands for that thread to apply, or have that thread "
                          "call world.release or world.release_read_only first.");
    }
    raise(Errc::wrong_thread, message);
}

void Ownership::take(std::string_view name) {
    name_ = name;
    holder_.store(this_thread_().number, std::memory_order_release);
}

void Ownership::leave_unclaimed() noexcept {
    holder_.store(nobody, std::memory_order_release);
}

void Ownership::leave_read_only() noexcept {
    holder_.store(readers, std::memory_order_release);
}

Deputy::Deputy(const Ownership& ownership) noexcept
    : ownership_(&ownership),
      outer_(std::exchange(ownership.this_thread_().innermost_deputy, this)) {}

Deputy::~Deputy() {
    ownership_->this_thread_().innermost_deputy = outer_;
}

bool Deputy::serves(const Ownership& ownership) noexcept {
    for (const Deputy* deputy = ownership.this_thread_().innermost_deputy; deputy != nullptr;
         deputy = deputy->outer_) {
        if (deputy->ownership_ == &ownership) {
            return true;
        }
    }
    return false;
}

} // namespace varve::detail

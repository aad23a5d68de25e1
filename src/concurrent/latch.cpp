#include "concurrent/latch.hpp"

#include <chrono>
#include <thread>

#include "base/platform.hpp"

namespace varve::detail {

void Backoff::wait() noexcept {
    if (turns_ >= spins + yields) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    } else if (turns_++ >= spins) {
        std::this_thread::yield();
    } else {
        relax_cpu();
    }
}

bool Latch::try_lock() noexcept {
    if (!try_take()) {
        return false;
    }
    if (has_readers()) {
        unlock();
        return false;
    }
    return true;
}

void Latch::take_in_turn() noexcept {
    const std::lock_guard turn(queue_);
    for (Backoff backoff; locked_.load(std::memory_order_relaxed) || locked_.exchange(true);
         backoff.wait()) {
        if (!backoff.is_spinning()) {
            hungry_.store(true, std::memory_order_relaxed);
        }
    }
    hungry_.store(false, std::memory_order_relaxed);
}

void Latch::share_in_turn(Participant& reader) noexcept {
    unlock_shared(reader);
    take_in_turn();
    reader.shares_latch.store(true);
    unlock();
}

void Latch::wait_for_readers() const noexcept {
    for (Backoff backoff; has_readers();) {
        backoff.wait();
    }
}

} // namespace varve::detail

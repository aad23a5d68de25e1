#pragma once

#include <atomic>
#include <mutex>

#include "concurrent/participant.hpp"

namespace varve::detail {

// Spins, then yields, then sleeps.
class Backoff {
public:
    void wait() noexcept;
    [[nodiscard]] bool is_spinning() const noexcept { return turns_ < spins; }

private:
    static constexpr unsigned spins = 64;
    static constexpr unsigned yields = 256;

    unsigned turns_ = 0;
};

// A reader-writer lock for short sections, in which a reader writes only its own cache line.
//
// A thread that fails to get it by spinning makes newcomers queue behind it, so nobody starves.
class Latch {
public:
    explicit Latch(const Participants& participants) noexcept : participants_(participants) {}

    VARVE_INLINE void lock() noexcept {
        if (!try_take()) [[unlikely]] {
            take_in_turn();
        }
        if (has_readers()) [[unlikely]] {
            wait_for_readers();
        }
    }

    [[nodiscard]] bool try_lock() noexcept;
    VARVE_INLINE void unlock() noexcept { locked_.store(false, std::memory_order_release); }

    VARVE_INLINE void lock_shared(Participant& reader) noexcept {
        reader.shares_latch.store(true);
        if (locked_.load()) [[unlikely]] {
            share_in_turn(reader);
        }
    }

    VARVE_INLINE static void unlock_shared(Participant& reader) noexcept {
        reader.shares_latch.store(false, std::memory_order_release);
    }

private:
    [[nodiscard]] VARVE_INLINE bool try_take() noexcept {
        return !hungry_.load(std::memory_order_relaxed) && !locked_.exchange(true);
    }

    [[nodiscard]] VARVE_INLINE bool has_readers() const noexcept {
        const Participant* one = participants_.first();
        while (one != nullptr && !one->shares_latch.load()) {
            one = one->next;
        }
        return one != nullptr;
    }

    void take_in_turn() noexcept;
    void share_in_turn(Participant& reader) noexcept;
    void wait_for_readers() const noexcept;

    alignas(cache_line) std::atomic<bool> locked_{false};
    std::atomic<bool> hungry_{false};
    const Participants& participants_;
    std::mutex queue_;
};

} // namespace varve::detail

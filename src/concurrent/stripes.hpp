// The writer's side of what <varve/detail/shared_lookup.hpp> reads. All of it needs the sole latch.
#pragma once

#include <atomic>
#include <cstdint>

#include <varve/detail/shared_lookup.hpp>

#include "base/bits.hpp"

namespace varve::detail {

// ThreadSanitizer refuses fences, so it gets less.
VARVE_INLINE void fence(std::memory_order order) noexcept {
#ifdef VARVE_THREAD_SANITIZER
    std::atomic_signal_fence(order);
#else
    std::atomic_thread_fence(order);
#endif
}

// Versions come from one clock, so that those of different stripes can be compared.
class Stripes {
public:
    static_assert(SharedLookup::stripe_count == 64, "a set of stripes is one word");

    explicit Stripes(SharedLookup& lookup) noexcept : versions_(lookup.stripes) {
        touch(all_bits);
        steady();
    }

    // No reader that starts after the next `steady` has a version as low as this.
    [[nodiscard]] std::uint64_t clock() const noexcept { return clock_; }

    [[nodiscard]] Word touched() const noexcept { return touched_; }

    // Comes before any write that a reader of these stripes could see.
    VARVE_INLINE void touch(Word stripes) noexcept {
        for_each_bit(stripes & ~touched_, [this](std::uint32_t stripe) {
            versions_[stripe].store(clock_ + 1, std::memory_order_relaxed);
        });
        touched_ |= stripes;
        fence(std::memory_order_release);
    }

    VARVE_INLINE void touch(Entity entity) noexcept { touch(bit(entity.index())); }
    void touch_all() noexcept { touch(all_bits); }

    VARVE_INLINE void steady() noexcept {
        const std::uint64_t version = clock_ += 2;
        for_each_bit(std::exchange(touched_, 0), [&](std::uint32_t stripe) {
            versions_[stripe].store(version, std::memory_order_release);
        });
    }

private:
    std::atomic<std::uint64_t>* versions_;
    std::uint64_t clock_ = 0;
    Word touched_ = 0;
};

} // namespace varve::detail

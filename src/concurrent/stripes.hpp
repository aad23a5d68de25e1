// The writer's side of what <varve/detail/shared_lookup.hpp> reads. All of it needs the sole latch.
#pragma once

#include <atomic>
#include <cstdint>

#include <varve/detail/shared_lookup.hpp>

#include "base/bits.hpp"
#include "storage/store.hpp"

namespace varve::detail {

class Stripes {
public:
    static_assert(SharedLookup::stripe_count == 64, "a set of stripes is one word");

    Stripes(SharedLookup& lookup, const Store& world) noexcept : lookup_(lookup), world_(world) {
        copy_layout();
    }

    [[nodiscard]] Word touched() const noexcept { return touched_; }

    // Comes before any write that a reader of these stripes could see.
    VARVE_INLINE void touch(Word stripes) noexcept {
        for_each_bit(stripes & ~touched_, [this](std::uint32_t stripe) {
            lookup_.stripes[stripe].store(clock_ + 1, std::memory_order_relaxed);
        });
        touched_ |= stripes;
        fence(std::memory_order_release);
    }

    VARVE_INLINE void touch(Entity entity) noexcept { touch(bit(entity.index())); }
    void touch_all() noexcept { touch(all_bits); }

    // Comes before a change that may register a type or move an array of pointers.
    void expect_new_layout() noexcept {
        touch_all();
        has_new_layout_ = true;
    }

    VARVE_INLINE void steady() noexcept {
        if (has_new_layout_) [[unlikely]] {
            copy_layout();
        }
        const std::uint64_t version = clock_ += 2;
        for_each_bit(std::exchange(touched_, 0), [&](std::uint32_t stripe) {
            lookup_.stripes[stripe].store(version, std::memory_order_release);
        });
    }

private:
    void copy_layout() noexcept;

    SharedLookup& lookup_;
    const Store& world_;
    std::uint64_t clock_ = 0;
    Word touched_ = 0;
    bool has_new_layout_ = false;
};

} // namespace varve::detail

#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/allocator.hpp"
#include "base/bits.hpp"

namespace varve::detail {

inline std::uint64_t key_of(const void* address) noexcept {
    return reinterpret_cast<std::uintptr_t>(address);
}

// An open-addressed map from non-zero numbers to small values. A key may be inserted more than
// once, so it can also be the hash of a larger key that `find` then tests.
template <class Value>
class FlatMap {
public:
    explicit FlatMap(Account& account) noexcept : slots_(&account) {}

    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] std::size_t bytes() const noexcept { return slots_.capacity() * sizeof(Slot); }

    template <class Accept>
    [[nodiscard]] VARVE_INLINE const Value* find(std::uint64_t key, Accept accept) const {
        if (size_ == 0) {
            return nullptr;
        }
        for (std::size_t at = home(key);; at = (at + 1) & mask_) {
            const Slot& slot = slots_[at];
            if (slot.key == key && accept(slot.value)) [[likely]] {
                return &slot.value;
            }
            if (slot.key == 0) {
                return nullptr;
            }
        }
    }

    [[nodiscard]] VARVE_INLINE const Value* find(std::uint64_t key) const noexcept {
        return find(key, [](const Value&) { return true; });
    }

    // After this, `extra` insertions cannot fail.
    void reserve(std::size_t extra) {
        if (2 * (size_ + extra) > slots_.size()) {
            rehash(size_ + extra);
        }
    }

    void shrink_to_fit() {
        if (8 * size_ < slots_.size()) {
            rehash(size_);
        }
    }

    void insert(std::uint64_t key, const Value& value) {
        reserve(1);
        place({key, value});
        ++size_;
    }

    // For a map whose keys are not repeated.
    void assign(std::uint64_t key, const Value& value) {
        if (const Value* const known = find(key)) {
            *const_cast<Value*>(known) = value;
        } else {
            insert(key, value);
        }
    }

    // Calls `visit(Value&)`, in no order.
    template <class Visit>
    void for_each(Visit visit) {
        for (Slot& slot : slots_) {
            if (slot.key != 0) {
                visit(slot.value);
            }
        }
    }

    // Keeps its memory, unless that is far more than it was using.
    void clear() noexcept {
        if (size_ == 0) {
            return;
        }
        if (slots_.size() > 64 * (size_ + 16)) {
            release_memory(slots_);
        }
        reset();
    }

    // Keeps all its memory.
    void reset() noexcept {
        std::fill(slots_.begin(), slots_.end(), Slot{});
        size_ = 0;
    }

    void release() noexcept {
        release_memory(slots_);
        size_ = 0;
    }

private:
    struct Slot {
        std::uint64_t key = 0;
        Value value{};
    };

    [[nodiscard]] std::size_t home(std::uint64_t key) const noexcept {
        return static_cast<std::size_t>(mix(key)) & mask_;
    }

    void rehash(std::size_t entries) {
        Vector<Slot> old(std::bit_ceil(std::max<std::size_t>(2 * entries, 16)),
                         slots_.get_allocator());
        old.swap(slots_);
        mask_ = slots_.size() - 1;
        for (const Slot& slot : old) {
            if (slot.key != 0) {
                place(slot);
            }
        }
    }

    void place(const Slot& slot) noexcept {
        std::size_t at = home(slot.key);
        while (slots_[at].key != 0) {
            at = (at + 1) & mask_;
        }
        slots_[at] = slot;
    }

    Vector<Slot> slots_;
    std::size_t mask_ = 0;
    std::size_t size_ = 0;
};

} // namespace varve::detail

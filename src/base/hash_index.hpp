#pragma once

#include <cstddef>
#include <cstdint>

#include "base/allocator.hpp"

namespace varve::detail {

// Finds numbered records by a hash of their contents. It holds no state of its own: the entries can
// be derived from the records, and nothing observable depends on their order.
class HashIndex {
public:
    // No record has the number zero.
    struct Entry {
        std::uint32_t hash = 0;
        std::uint32_t number = 0;
    };

    explicit HashIndex(Account& account) noexcept : entries_(&account) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    // The first number with this hash that `accept` takes, or zero.
    template <class Accept>
    [[nodiscard]] VARVE_INLINE std::uint32_t find(std::uint32_t hash, Accept accept) const {
        for (std::size_t at = hash; size_ != 0; ++at) {
            const Entry entry = entries_[at & mask_];
            if (entry.number == 0 || (entry.hash == hash && accept(entry.number))) {
                return entry.number;
            }
        }
        return 0;
    }

    VARVE_INLINE void prefetch(std::uint32_t hash) const noexcept {
        VARVE_PREFETCH(entries_.data() + (hash & mask_));
    }

    // After this, it can hold `total` entries.
    VARVE_INLINE void reserve(std::size_t total) {
        if (2 * total > entries_.size()) [[unlikely]] {
            rehash(total);
        }
    }

    VARVE_INLINE void insert(Entry entry) noexcept {
        std::size_t at = entry.hash & mask_;
        while (entries_[at].number != 0) {
            at = (at + 1) & mask_;
        }
        entries_[at] = entry;
        ++size_;
    }

    // Both need the entry to be there.
    void erase(Entry entry) noexcept;
    void renumber(Entry entry, std::uint32_t number) noexcept {
        entries_[place_of(entry)].number = number;
    }

    void shrink() noexcept;

private:
    [[nodiscard]] std::size_t place_of(Entry entry) const noexcept {
        std::size_t at = entry.hash & mask_;
        while (entries_[at].number != entry.number || entries_[at].hash != entry.hash) {
            at = (at + 1) & mask_;
        }
        return at;
    }

    void rehash(std::size_t total);

    Vector<Entry> entries_;
    std::size_t mask_ = 0;
    std::size_t size_ = 0;
};

} // namespace varve::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/lookup.hpp>

#include "base/allocator.hpp"
#include "base/bits.hpp"

namespace varve::detail {

// A set of entity slots that gives up its lowest first: one bit for each slot, one for each word
// of those, and one for each page.
class FreeSlots {
public:
    // Some of the 64 slots from `first` on.
    struct Group {
        std::uint32_t first = 0;
        Word slots = 0;
    };

    explicit FreeSlots(Account& account) noexcept
        : account_(account), pages_(&account), filled_pages_(&account) {}
    FreeSlots(const FreeSlots&) = delete;
    FreeSlots& operator=(const FreeSlots&) = delete;
    ~FreeSlots();

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t page_count() const noexcept { return pages_.size(); }
    [[nodiscard]] bool contains(std::uint32_t slot) const noexcept;
    [[nodiscard]] std::size_t count_in_page(std::uint32_t page) const noexcept;

    // The first page from `first` on that has a free slot, or the page count.
    [[nodiscard]] std::uint32_t next_filled_page(std::uint32_t first) const noexcept;

    // Fills `slots`, of which the set has enough, lowest first.
    void list_lowest(std::span<std::uint32_t> slots) const noexcept;

    // Whether the summary bits and the size agree with the slots.
    [[nodiscard]] bool consistent() const noexcept;

    void add_page();

    // Makes these the only free ones of their 64 slots.
    void assign(Group group) noexcept;

    // `count` is the number of slots in the group.
    VARVE_INLINE void insert(Group group, std::uint32_t count) noexcept {
        const std::uint32_t page_index = group.first / page_rows;
        Bits& page = *pages_[page_index];
        page.words[group.first / 64 % 64] |= group.slots;
        page.filled_words |= bit(group.first / 64);
        filled_pages_[page_index / 64] |= bit(page_index);
        first_filled_ = std::min<std::size_t>(first_filled_, page_index / 64);
        size_ += count;
    }

    // Takes the lowest slot and up to `most - 1` more from the same word. The set is not empty.
    VARVE_INLINE Group take(std::size_t most) noexcept {
        while (filled_pages_[first_filled_] == 0) {
            ++first_filled_;
        }
        const std::size_t page_index =
            first_filled_ * 64 + lowest_bit(filled_pages_[first_filled_]);
        Bits& page = *pages_[page_index];
        const std::uint32_t word_index = lowest_bit(page.filled_words);
        const Word before = page.words[word_index];
        Word rest = before;
        if (most >= 64) {
            rest = 0;
            size_ -= count_bits(before);
        } else {
            for (; most != 0 && rest != 0; --most, --size_) {
                rest &= rest - 1;
            }
        }
        page.words[word_index] = rest;
        page.filled_words &= ~(Word{rest == 0} << word_index);
        filled_pages_[first_filled_] &= ~(Word{page.filled_words == 0} << (page_index % 64));
        return {narrow(page_index) * page_rows + word_index * 64, before ^ rest};
    }

    // Takes the lowest slot without a lock, beside other calls of this function and nothing else.
    // False if the set is empty.
    bool take_concurrently(std::uint32_t& slot) noexcept;

    // Whether a slot below this one is free. It may run beside `take_concurrently`.
    [[nodiscard]] bool has_lower_concurrently(std::uint32_t slot) noexcept;

private:
    struct Bits {
        Word filled_words = 0;
        Word words[64] = {};
    };

    static bool take_from(Bits& page, std::uint32_t& slot) noexcept;

    Account& account_;
    Vector<Bits*> pages_;
    Vector<Word> filled_pages_;
    std::size_t first_filled_ = 0; // No earlier word of `filled_pages_` has a bit set.
    std::size_t size_ = 0;
};

} // namespace varve::detail

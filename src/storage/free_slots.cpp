#include "storage/free_slots.hpp"

#include <atomic>

namespace varve::detail {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

} // namespace

FreeSlots::~FreeSlots() {
    for (Bits* page : pages_) {
        account_.dispose(page);
    }
}

bool FreeSlots::contains(std::uint32_t slot) const noexcept {
    return slot / page_rows < pages_.size() &&
           (pages_[slot / page_rows]->words[slot / 64 % 64] & bit(slot)) != 0;
}

std::size_t FreeSlots::count_in_page(std::uint32_t page) const noexcept {
    std::size_t count = 0;
    const Bits& bits = *pages_[page];
    for_each_bit(bits.filled_words, [&](std::uint32_t at) { count += count_bits(bits.words[at]); });
    return count;
}

std::uint32_t FreeSlots::next_filled_page(std::uint32_t first) const noexcept {
    for (; first < pages_.size(); first = (first | 63U) + 1) {
        if (const Word filled = filled_pages_[first / 64] >> (first % 64)) {
            return first + lowest_bit(filled);
        }
    }
    return narrow(pages_.size());
}

void FreeSlots::list_lowest(std::span<std::uint32_t> slots) const noexcept {
    std::size_t count = 0;
    for (std::uint32_t page = 0; count != slots.size(); ++page) {
        page = next_filled_page(page);
        const Bits& bits = *pages_[page];
        for (Word words = bits.filled_words; words != 0 && count != slots.size();
             words &= words - 1) {
            const std::uint32_t first = page * page_rows + lowest_bit(words) * 64;
            for (Word word = bits.words[lowest_bit(words)]; word != 0 && count != slots.size();
                 word &= word - 1) {
                slots[count++] = first + lowest_bit(word);
            }
        }
    }
}

bool FreeSlots::consistent() const noexcept {
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < pages_.size(); ++index) {
        Word filled = 0;
        for (std::size_t word = 0; word < 64; ++word) {
            filled |= pages_[index]->words[word] != 0 ? bit(word) : 0;
        }
        const bool listed = (filled_pages_[index / 64] & bit(index)) != 0;
        if (filled != pages_[index]->filled_words || listed != (filled != 0) ||
            (listed && index / 64 < first_filled_)) {
            return false;
        }
        count += count_in_page(index);
    }
    return count == size_;
}

void FreeSlots::assign(Group group) noexcept {
    const std::uint32_t page_index = group.first / page_rows;
    Bits& page = *pages_[page_index];
    size_ -= count_bits(std::exchange(page.words[group.first / 64 % 64], 0));
    page.filled_words &= ~bit(group.first / 64);
    if (group.slots != 0) {
        insert(group, count_bits(group.slots));
    } else if (page.filled_words == 0) {
        filled_pages_[page_index / 64] &= ~bit(page_index);
    }
}

void FreeSlots::add_page() {
    make_room(pages_, pages_.size() + 1);
    filled_pages_.resize(pages_.size() / 64 + 1);
    pages_.push_back(account_.create<Bits>());
}

// Bits are only ever cleared here, so a summary bit can be stale in the harmless direction alone.
// Winning a unit of `size_` first guarantees that the search finds a slot.
bool FreeSlots::take_concurrently(std::uint32_t& slot) noexcept {
    const std::atomic_ref size(size_);
    std::size_t remaining = size.load(relaxed);
    do {
        if (remaining == 0) {
            return false;
        }
    } while (!size.compare_exchange_weak(remaining, remaining - 1, relaxed));

    for (std::size_t word = first_filled_;; ++word) {
        const std::atomic_ref filled(filled_pages_[word]);
        for (Word pages = filled.load(relaxed); pages != 0; pages &= pages - 1) {
            const std::size_t index = word * 64 + lowest_bit(pages);
            const bool taken = take_from(*pages_[index], slot);
            if (std::atomic_ref(pages_[index]->filled_words).load(relaxed) == 0) {
                filled.fetch_and(~bit(index), relaxed);
            }
            if (taken) {
                slot += narrow(index) * page_rows;
                return true;
            }
        }
    }
}

bool FreeSlots::has_lower_concurrently(std::uint32_t slot) noexcept {
    for (std::size_t word = first_filled_; word < filled_pages_.size(); ++word) {
        if (const Word pages = std::atomic_ref(filled_pages_[word]).load(relaxed)) {
            const std::size_t index = word * 64 + lowest_bit(pages);
            Bits& page = *pages_[index];
            // A summary that another thread has yet to clear can only make this answer "no".
            const std::uint32_t block =
                lowest_bit(std::atomic_ref(page.filled_words).load(relaxed));
            const Word slots = block < 64 ? std::atomic_ref(page.words[block]).load(relaxed) : 0;
            return slots != 0 && index * page_rows + block * 64 + lowest_bit(slots) < slot;
        }
    }
    return false;
}

bool FreeSlots::take_from(Bits& page, std::uint32_t& slot) noexcept {
    const std::atomic_ref filled(page.filled_words);
    for (Word words = filled.load(relaxed); words != 0; words &= words - 1) {
        const std::uint32_t index = lowest_bit(words);
        const std::atomic_ref word(page.words[index]);
        for (Word slots = word.load(relaxed); slots != 0;) {
            const Word rest = slots & (slots - 1);
            if (word.compare_exchange_weak(slots, rest, relaxed)) {
                if (rest == 0) {
                    filled.fetch_and(~bit(index), relaxed);
                }
                slot = index * 64 + lowest_bit(slots);
                return true;
            }
        }
    }
    return false;
}

} // namespace varve::detail

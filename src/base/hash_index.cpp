#include "base/hash_index.hpp"

#include <bit>

namespace varve::detail {

// Later entries close the gap, so that no search has to step over dead ones.
void HashIndex::erase(Entry entry) noexcept {
    std::size_t gap = place_of(entry);
    for (std::size_t at = (gap + 1) & mask_; entries_[at].number != 0; at = (at + 1) & mask_) {
        if (((at - entries_[at].hash) & mask_) >= ((at - gap) & mask_)) {
            entries_[std::exchange(gap, at)] = entries_[at];
        }
    }
    entries_[gap] = {};
    --size_;
}

void HashIndex::shrink() noexcept {
    if (size_ == 0) {
        release_memory(entries_);
    } else if (8 * size_ < entries_.size()) {
        if_memory_allows([this] { rehash(size_); });
    }
}

void HashIndex::rehash(std::size_t total) {
    Vector<Entry> old(std::bit_ceil(std::max<std::size_t>(2 * total, 16)),
                      entries_.get_allocator());
    old.swap(entries_);
    mask_ = entries_.size() - 1;
    size_ = 0;
    for (const Entry entry : old) {
        if (entry.number != 0) {
            insert(entry);
        }
    }
}

} // namespace varve::detail

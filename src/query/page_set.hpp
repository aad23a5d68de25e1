#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/allocator.hpp"
#include "base/bits.hpp"
#include "storage/table.hpp"

namespace varve::detail {

// Some of a world's pages, by id.
class PageSet {
public:
    explicit PageSet(Account& account) noexcept : words_(&account) {}

    // Empties the set, and makes room for the ids below `count`.
    void reset(std::size_t count) { words_.assign(count / 64 + 1, 0); }

    VARVE_INLINE void insert(std::uint32_t page) noexcept {
        if (Word& word = words_[page / 64]; (word & bit(page)) == 0) [[unlikely]] {
            word |= bit(page);
        }
    }

    [[nodiscard]] bool has_any_of(const Table& table) const noexcept {
        return std::ranges::any_of(table.pages(), [this](const Page* page) {
            return page->id / 64 < words_.size() && (words_[page->id / 64] & bit(page->id)) != 0;
        });
    }

private:
    Vector<Word> words_;
};

} // namespace varve::detail

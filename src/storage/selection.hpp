#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/allocator.hpp"
#include "base/bits.hpp"
#include "storage/page.hpp"
#include "storage/table.hpp"

namespace varve::detail {

struct Store;

// The rows that a batch works on, as one bitmap for each page it touches.
//
// This is what makes batches linear in any id order: ids go in as they come, repeats collapse, and
// rows come out table by table in row order. It keeps its memory from one batch to the next.
class Selection {
public:
    struct PageRows {
        Page* page = nullptr;
        std::uint32_t first_word = 0;
    };

    // The selected rows of one table.
    struct Group {
        Table* table = nullptr;
        std::span<const PageRows> pages;
        std::uint32_t count = 0;
        Table* target = nullptr;     // For the caller to fill in.
        std::uint32_t first_row = 0; // Where the group will start in `target`; likewise.
    };

    explicit Selection(Store& store) noexcept;

    // Empties the selection. Call it before the first `add` of each batch.
    void begin();

    // False if the row was already selected.
    VARVE_INLINE bool add(Location at) {
        std::uint32_t first_word = word_of_page_[at.page()];
        if (first_word == 0) [[unlikely]] {
            first_word = add_page(at.page());
        }
        Word& word = words_[first_word + at.row() / 64];
        const bool fresh = (word & bit(at.row())) == 0;
        word |= bit(at.row());
        return fresh;
    }

    // Adds consecutive rows of one page.
    void add(Location first, std::uint32_t count);
    void add_all(const Table& table);

    [[nodiscard]] bool contains(Location at) const noexcept {
        const std::uint32_t first_word = word_of_page_[at.page()];
        return first_word != 0 && (words_[first_word + at.row() / 64] & bit(at.row())) != 0;
    }

    // Ends the adding. Groups are in the order of their tables.
    std::span<Group> finish();

    // After `finish`: a selected row's group, and how many of the group's rows come before it.
    [[nodiscard]] VARVE_INLINE Group& group_of(Location at) noexcept {
        return groups_[ranks_[word_of_page_[at.page()] - 1]];
    }

    [[nodiscard]] VARVE_INLINE std::uint32_t rank_of(Location at) const noexcept {
        const std::uint32_t word = word_of_page_[at.page()] + at.row() / 64;
        return ranks_[word] + count_bits(words_[word] & (bit(at.row()) - 1));
    }

    VARVE_INLINE void prefetch(Location at) const noexcept {
        if (const std::uint32_t first_word = word_of_page_[at.page()]; first_word != 0) {
            VARVE_PREFETCH(&words_[first_word + at.row() / 64]);
            VARVE_PREFETCH(&ranks_[first_word + at.row() / 64]);
        }
    }

    // Calls `visit(Row first, count)` for the selected rows in row order. A block with several
    // runs goes row by row, because runs of random length defeat branch prediction.
    template <class Visit>
    void for_each_selected(const Group& group, Visit visit) const {
        for (const PageRows& rows : group.pages) {
            const std::uint32_t blocks = blocks_for(rows.page->size);
            for (std::uint32_t block = 0; block < blocks; ++block) {
                const Word word = words_[rows.first_word + block];
                const auto visit_from = [&](std::uint32_t first, std::uint32_t count) {
                    visit(Row{rows.page, block * block_rows + first}, count);
                };
                if (count_runs(word) <= 2) {
                    for_each_run(word, visit_from);
                } else {
                    for_each_bit(word, [&](std::uint32_t row) { visit_from(row, 1); });
                }
            }
        }
    }

    // Appends the group's rows to its target, which has room, and closes the gaps.
    void transfer(const Group& group) noexcept;

    // Destroys the group's values and closes the gaps. Their entities' records are left alone.
    void erase(const Group& group) noexcept;

    void release() noexcept;

private:
    std::uint32_t add_page(std::uint32_t id);
    void close_gaps(const Group& group) noexcept;

    Store& store_;
    Vector<std::uint32_t> word_of_page_; // By page id; zero for a page with nothing selected.
    Vector<std::uint32_t> page_ids_;     // Pages can be freed before the next `begin`.
    Vector<PageRows> pages_;
    // Each page's words follow one spare word, whose entry in `ranks_` is the page's group.
    Vector<Word> words_;
    Vector<std::uint32_t> ranks_;
    Vector<Group> groups_;
};

} // namespace varve::detail

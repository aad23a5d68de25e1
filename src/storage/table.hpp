#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/allocator.hpp"
#include "storage/component.hpp"
#include "storage/page.hpp"
#include "storage/records.hpp"

namespace varve::detail {

struct Slab;
struct Store;

struct Column {
    Component* component = nullptr;
    std::uint32_t id = 0;     // The component's. Columns are sorted by it.
    std::uint32_t stride = 0; // From one row's cell to the next.

    [[nodiscard]] VARVE_INLINE std::byte* cell(const Segment& segment,
                                               std::uint32_t row) const noexcept {
        return segment.data + std::size_t{row} * stride;
    }
};

inline void add_to_signature(Signature& signature, std::uint32_t id) noexcept {
    signature.words[std::min(id, Signature::exact_ids) / 64] |= bit(id);
}

// The rows of all entities that have the same components, or of one sparse component.
//
// Rows [0, size) have no gaps. Growth only ever adds a page, so it moves nothing. The first
// full page of rows may therefore be spread over several small pages, which `tidy` merges when
// that is safe; every later page is full-sized.
class Table {
public:
    static constexpr std::uint32_t no_column = 0xffff;
    static constexpr std::uint32_t unordered = ~std::uint32_t{0};

    // `components` is sorted by id.
    Table(Store& store, std::span<Component* const> components, Records& row_records);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;
    // Frees the pages without destroying any value.
    ~Table();

    [[nodiscard]] VARVE_INLINE std::uint32_t size() const noexcept { return size_; }
    [[nodiscard]] std::uint32_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] std::span<Page* const> pages() const noexcept { return pages_; }
    [[nodiscard]] std::uint32_t full_page_rows() const noexcept { return 1U << page_shift_; }
    [[nodiscard]] std::size_t row_bytes() const noexcept;

    // Rises whenever a row comes, goes or moves, other than by a restore.
    [[nodiscard]] std::uint64_t version() const noexcept { return 2 * departures_ + size_; }

    // The page with the last row, or the first page if there are no rows.
    [[nodiscard]] VARVE_INLINE Page* tail() const noexcept { return tail_; }

    [[nodiscard]] VARVE_INLINE Row last_row() const noexcept { return {tail_, tail_->size - 1}; }

    [[nodiscard]] VARVE_INLINE std::uint32_t
    find_column(const ComponentAccess& component) const noexcept {
        const Column* first = columns.data();
        for (std::size_t count = columns.size(); count > 1; count -= count / 2) {
            first += first[count / 2].id <= component.id ? count / 2 : 0;
        }
        const bool found = !columns.empty() && first->id == component.id;
        return found ? static_cast<std::uint32_t>(first - columns.data()) : no_column;
    }

    [[nodiscard]] VARVE_INLINE bool has(const ComponentAccess& component) const noexcept {
        return component.id < Signature::exact_ids ? signature.has_exact(component.id)
                                                   : find_column(component) != no_column;
    }

    // For any row below the capacity.
    [[nodiscard]] VARVE_INLINE std::size_t page_index(std::uint32_t row) const noexcept {
        if (const std::uint32_t full_pages = row >> page_shift_; full_pages != 0) {
            return small_pages_ + full_pages - 1U;
        }
        std::size_t index = 0;
        while (row - pages_[index]->first_row >= pages_[index]->capacity) {
            ++index;
        }
        return index;
    }

    [[nodiscard]] VARVE_INLINE Row locate(std::uint32_t row) const noexcept {
        Page* const page = pages_[page_index(row)];
        return {page, row - page->first_row};
    }

    // Calls `visit(Row first, count)` for each page's share of these rows.
    template <class Visit>
    void for_each_extent(std::uint32_t first, std::size_t count, Visit visit) const {
        while (count != 0) {
            const Row row = locate(first);
            const auto share = narrow(std::min<std::size_t>(count, row.page->capacity - row.index));
            visit(row, share);
            first += share;
            count -= share;
        }
    }

    // After this, `extra` rows can be appended.
    VARVE_INLINE void reserve(std::size_t extra) {
        if (extra > capacity_ - size_) [[unlikely]] {
            add_pages(extra);
        }
    }

    // Where the next row will go. Its cells can be filled before `append` makes it count.
    [[nodiscard]] VARVE_INLINE Row next_row() const noexcept {
        return tail_->size < tail_->capacity ? Row{tail_, tail_->size} : locate(size_);
    }

    // Adds the row that `next_row` gave.
    VARVE_INLINE void append(Row row) noexcept {
        tail_ = row.page;
        tail_->size = row.index + 1;
        mark_block(tail_->dirty, row.index);
        if (size_++ == 0) [[unlikely]] {
            enter_order();
        }
    }

    void append(std::size_t count) noexcept;

    // Drops the last row, whose cells are already raw.
    VARVE_INLINE void pop() noexcept {
        --size_;
        ++departures_;
        if (--tail_->size == 0 && size_ != 0) [[unlikely]] {
            retreat();
        }
    }

    void note_moved_rows() noexcept { ++departures_; }

    void truncate(std::uint32_t size) noexcept;

    // Merges small pages and frees all spare ones but one. Both invalidate references.
    void tidy() noexcept;

    // Frees all spare room.
    void shrink() noexcept;

    // For a restore: exchanges the list of pages, and takes the table's size from its pages.
    void swap_pages(Vector<Page*>& pages) noexcept;
    void recount() noexcept;

private:
    // These come first, so that a query finds all it needs of a table in one cache line.
    Page* tail_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
    std::uint64_t departures_ = 0;

public:
    Signature signature;
    std::span<Column> columns;
    Records& records;
    Slab* slabs = nullptr;
    std::uint32_t id = 0;            // Among the world's tables. `shrink` changes it.
    std::uint32_t order = unordered; // When it first held a row, among those that have.
    std::uint32_t arriving = 0;      // Working space for the structural change in progress.
    bool marked = false;             // Some column has Marks.
    bool drops_rows = true;          // No cell needs anything done when its row goes.
    bool plain = true; // Nor is any marked, and each is a packed array that moves as bytes.
    bool sparse = false;

private:
    friend struct Store;

    void add_pages(std::size_t extra);
    void repack_small_pages(std::uint32_t capacity);
    void free_pages_after(std::size_t count) noexcept;
    void enter_order() noexcept;
    void retreat() noexcept;
    void ask_for_tidying() noexcept;
    void hide_rows() noexcept { size_ = 0; }

    bool untidy_ = false;
    std::uint8_t page_shift_ = 0; // A full-sized page has `1 << page_shift_` rows.
    std::uint8_t small_pages_ = 0;
    Store& store_;
    Vector<Page*> pages_;
    Table* next_untidy_ = nullptr;
};

// A sparse component is a table of one column, with records of its own.
struct SparseSet {
    SparseSet(Store& store, Account& account, Component& component)
        : records(account, view), owner(&component), table(store, {&owner, 1}, records) {}

    RecordView view;
    Records records;
    Component* owner;
    Table table;
};

} // namespace varve::detail

// Moving and destroying rows. None of this can fail: callers reserve room first.
#pragma once

#include <cstdint>
#include <span>

#include "storage/page.hpp"
#include "storage/table.hpp"

namespace varve::detail {

// Consecutive rows that go from one page to another.
struct Move {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t count = 0;
};

// Moves rows into raw ones, column by column, with their marks, entities and records, and leaves
// the source rows raw. The pages may be of different tables: a component that only the source has
// is destroyed, and the cells of one that only the target has are left to the caller.
void move_rows(Page& from, Page& to, std::span<const Move> moves) noexcept;

// Destroys the values of some rows and leaves them raw. Entities and records stay as they are.
void vacate_rows(Page& page, std::uint32_t first, std::uint32_t count) noexcept;

// Vacates a row and fills the gap with the table's last. The entity's own record is left alone.
void erase_row(Row row) noexcept;

// Appends a row to `target` at `to`, which `next_row` gave, moves `from` into it and closes the
// gap.
void transfer_row(Row from, Table& target, Row to) noexcept;

// Gathers the moves between one pair of pages, to make them a column at a time.
class RowMover {
public:
    RowMover() noexcept = default;
    RowMover(const RowMover&) = delete;
    RowMover& operator=(const RowMover&) = delete;
    ~RowMover() { flush(); }

    VARVE_INLINE void move(Row from, Row to, std::uint32_t count) noexcept {
        if (from.page != from_ || to.page != to_ || size_ == capacity) {
            flush();
            from_ = from.page;
            to_ = to.page;
        }
        moves_[size_++] = {from.index, to.index, count};
    }

private:
    static constexpr std::size_t capacity = 128;

    void flush() noexcept {
        if (size_ != 0) {
            move_rows(*from_, *to_, {moves_, size_});
            size_ = 0;
        }
    }

    Page* from_ = nullptr;
    Page* to_ = nullptr;
    std::size_t size_ = 0;
    Move moves_[capacity];
};

} // namespace varve::detail

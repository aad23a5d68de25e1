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

// Appends `to`, which is the next row of the edge's target, moves `from` into it and closes the
// gap.
void follow_edge(const Edge& edge, Entity entity, Row from, Row to) noexcept;

// The same between tables that may differ in any components.
void transfer_row(Row from, Row to) noexcept;

// Removes a row from the table of a plain sparse component.
VARVE_INLINE void erase_plain_value(SparseSet& set, Row gap) noexcept {
    const Row last = set.table.last_row();
    const Entity entity = last.page->entities[last.index];
    if (gap.page != last.page || gap.index != last.index) [[likely]] {
        Record& record = set.records.edit(entity.index());
        VARVE_PREFETCH(&record);
        record.location = gap.location();
        gap.page->entities[gap.index] = entity;
        mark_block(gap.page->dirty, gap.index);
        const std::size_t size = set.owner->cell_size;
        copy_bytes(gap.page->segment(0).data + gap.index * size,
                   last.page->segment(0).data + last.index * size, size);
    }
    set.table.pop();
}

VARVE_INLINE void prefetch_row(Row row) noexcept {
    VARVE_PREFETCH(row.page->entities + row.index);
    const Segment* segment = &row.page->segment(0);
    for (const Column& column : row.page->table->columns) {
        VARVE_PREFETCH(column.cell(*segment++, row.index));
    }
}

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

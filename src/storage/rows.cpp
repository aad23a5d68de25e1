#include "storage/rows.hpp"

#include <array>

namespace varve::detail {
namespace {

// With this in place of a Move, the templates below compile to code without loops over rows.
struct OneRow {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    static constexpr std::uint32_t count = 1;
};

void move_marks(const Component& component, Marks& from, Marks& to, Move move) noexcept {
    for (std::uint32_t row = 0; from.disabled_count != 0 && row < move.count; ++row) {
        const bool off = from.is_disabled(move.from + row);
        from.set_disabled(move.from + row, false);
        to.set_disabled(move.to + row, off);
    }
    for (const Event event : {changed_event, added_event}) {
        for (std::uint32_t row = 0; component.stamped[event] && row < move.count; ++row) {
            to.stamps[event]->assign(move.to + row, from.stamps[event]->of(move.from + row));
        }
    }
}

VARVE_INLINE void vacate_cells(const Column& column, Segment& segment, std::uint32_t first,
                               std::uint32_t count) noexcept {
    Component& component = *column.component;
    for (std::uint32_t row = first; !component.drops_cells && row < first + count; ++row) {
        component.destroy_value(column.cell(segment, row));
    }
    if (component.toggled && segment.marks->disabled_count != 0) {
        Marks& marks = *segment.marks;
        for_each_word(first, count, [&marks](std::uint32_t block, Word rows) {
            marks.disabled_count -= count_bits(marks.disabled()[block] & rows);
            marks.disabled()[block] &= ~rows;
        });
    }
}

template <class Moves>
VARVE_INLINE void move_cells(const Column& source, Segment& from, const Column& target, Segment& to,
                             const Moves& moves) noexcept {
    const Component& component = *source.component;
    const std::size_t size = component.cell_size;
    if (component.marked) [[unlikely]] {
        for (const auto& move : moves) {
            move_marks(component, *from.marks, *to.marks, {move.from, move.to, move.count});
        }
    }
    if (size == 0) {
        return;
    }
    const bool as_bytes = component.moves_as_bytes;
    const bool packed = as_bytes && source.stride == size && target.stride == size;
    for (const auto& move : moves) {
        std::byte* value = source.cell(from, move.from);
        std::byte* cell = target.cell(to, move.to);
        if (move.count != 1 && packed) {
            copy_bytes(cell, value, size * move.count);
            continue;
        }
        for (std::uint32_t row = 0; row < move.count; ++row) {
            if (as_bytes) [[likely]] {
                copy_bytes(cell, value, size);
            } else {
                relocate(component.type, cell, value);
            }
            value += source.stride;
            cell += target.stride;
        }
    }
}

template <class Moves>
VARVE_INLINE void move_entities(Page& from, Page& to, const Moves& moves) noexcept {
    Records& records = to.table->records;
    for (const auto& move : moves) {
        to.dirty |= move.count == 1 ? bit(move.to / block_rows) : blocks_of(move.to, move.count);
        for (std::uint32_t row = 0; row < move.count; ++row) {
            const Entity entity = from.entities[move.from + row];
            to.entities[move.to + row] = entity;
            records.edit(entity.index()).location = to.location(move.to + row);
        }
    }
}

template <class Moves>
VARVE_INLINE void move_within_table(Page& from, Page& to, const Moves& moves) noexcept {
    move_entities(from, to, moves);
    Segment* source = &from.segment(0);
    Segment* target = &to.segment(0);
    for (const Column& column : from.table->columns) {
        move_cells(column, *source++, column, *target++, moves);
    }
}

template <class Moves>
VARVE_INLINE void move_across_tables(Page& from, Page& to, const Moves& moves) noexcept {
    move_entities(from, to, moves);
    const std::span<const Column> targets = to.table->columns;
    Segment* segment = &from.segment(0);
    std::size_t target = 0;
    for (const Column& column : from.table->columns) {
        while (target < targets.size() && targets[target].id < column.id) {
            ++target;
        }
        if (target < targets.size() && targets[target].id == column.id) {
            move_cells(column, *segment, targets[target], to.segment(target), moves);
            ++target;
        } else {
            for (const auto& move : moves) {
                vacate_cells(column, *segment, move.from, move.count);
            }
        }
        ++segment;
    }
}

VARVE_INLINE void close_gap(Row gap) noexcept {
    Table& table = *gap.page->table;
    Page& tail = *table.tail();
    if (gap.page != &tail || gap.index != tail.size - 1) {
        move_within_table(tail, *gap.page, std::array{OneRow{tail.size - 1, gap.index}});
    }
    table.pop();
}

} // namespace

void move_rows(Page& from, Page& to, std::span<const Move> moves) noexcept {
    move_across_tables(from, to, moves);
}

void vacate_rows(Page& page, std::uint32_t first, std::uint32_t count) noexcept {
    const std::span<const Column> columns = page.table->columns;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        vacate_cells(columns[column], page.segment(column), first, count);
    }
}

void erase_row(Row row) noexcept {
    const Table& table = *row.page->table;
    if (!table.drops_rows || table.marked) {
        vacate_rows(*row.page, row.index, 1);
    }
    close_gap(row);
}

void transfer_row(Row from, Table& target, Row to) noexcept {
    target.append(to);
    move_across_tables(*from.page, *to.page, std::array{OneRow{from.index, to.index}});
    close_gap(from);
}

} // namespace varve::detail

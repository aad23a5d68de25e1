#include "storage/rows.hpp"

namespace varve::detail {
namespace {

void move_marks(const Component& component, Marks& from, Marks& to, Move move) noexcept {
    for (std::uint32_t row = 0; component.toggled && row < move.count; ++row) {
        if (from.is_disabled(move.from + row)) {
            from.set_disabled(move.from + row, false);
            to.set_disabled(move.to + row, true);
        }
    }
    for (const Event event : {changed_event, added_event}) {
        for (std::uint32_t row = 0; component.stamped[event] && row < move.count; ++row) {
            to.stamps[event]->assign(move.to + row, from.stamps[event]->of(move.from + row));
        }
    }
}

void vacate_cells(const Column& column, Segment& segment, std::uint32_t first,
                  std::uint32_t count) noexcept {
    Component& component = *column.component;
    for (std::uint32_t row = first; !component.drops_cells && row < first + count; ++row) {
        component.destroy_value(column.cell(segment, row));
    }
    if (component.toggled) {
        Word* const disabled = segment.marks->disabled();
        for_each_word(first, count,
                      [=](std::uint32_t block, Word rows) { disabled[block] &= ~rows; });
    }
}

VARVE_INLINE void move_cells(const Column& source, Segment& from, const Column& target, Segment& to,
                             std::span<const Move> moves) noexcept {
    const Component& component = *source.component;
    const std::size_t size = component.cell_size;
    if (component.marked) {
        for (const Move& move : moves) {
            move_marks(component, *from.marks, *to.marks, move);
        }
    }
    if (size == 0) {
        return;
    }
    if (component.moves_as_bytes && source.stride == size && target.stride == size) {
        const std::byte* const values = from.data;
        std::byte* const cells = to.data;
        with_copier(size, [=](auto copy) {
            for (const Move& move : moves) {
                if (move.count == 1) [[likely]] {
                    copy(cells + move.to * size, values + move.from * size);
                } else {
                    std::memcpy(cells + move.to * size, values + move.from * size,
                                move.count * size);
                }
            }
        });
        return;
    }
    for (const Move& move : moves) {
        for (std::uint32_t row = 0; row < move.count; ++row) {
            std::byte* const value = source.cell(from, move.from + row);
            std::byte* const cell = target.cell(to, move.to + row);
            if (component.moves_as_bytes) {
                copy_bytes(cell, value, size);
            } else {
                relocate(component.type, cell, value);
            }
        }
    }
}

VARVE_INLINE void move_entity(Records& records, Row from, Row to) noexcept {
    const Entity entity = from.page->entities[from.index];
    to.page->entities[to.index] = entity;
    records.edit(entity.index()).location = to.location();
}

void move_entities(Page& from, Page& to, std::span<const Move> moves) noexcept {
    Records& records = to.table->records;
    const Entity* const leaving = from.entities;
    Entity* const arriving = to.entities;
    const Location first = to.location(0);
    Word dirty = 0;
    for (const Move move : moves) {
        dirty |= move.count == 1 ? bit(move.to / block_rows) : blocks_of(move.to, move.count);
        for (std::uint32_t row = 0; row < move.count; ++row) {
            const Entity entity = leaving[move.from + row];
            arriving[move.to + row] = entity;
            records.edit(entity.index()).location = {first.bits + move.to + row};
        }
    }
    to.dirty |= dirty;
}

void close_gap(Row gap) noexcept {
    Table& table = *gap.page->table;
    const Row last = table.last_row();
    if (gap.page != last.page || gap.index != last.index) {
        const Move move{last.index, gap.index, 1};
        move_rows(*last.page, *gap.page, {&move, 1});
    }
    table.pop();
}

// A change to one row mostly waits on cache misses, and only a short change lets those of the next
// one overlap with them. Hence the short forms below for plain tables.

// Gives the gap to the entity of the table's last row, and drops that row. Its cells stay readable.
VARVE_INLINE void finish_gap(Table& table, Row last, Row gap) noexcept {
    if (gap.page != last.page || gap.index != last.index) [[likely]] {
        VARVE_PREFETCH(gap.page->entities + gap.index);
        table.records.view().prefetch(last.page->entities[last.index]);
        move_entity(table.records, last, gap);
        mark_block(gap.page->dirty, gap.index);
    }
    table.pop();
}

// One row of a plain table, a column at a time.
class PlainRow {
public:
    explicit PlainRow(Row row) noexcept : segment_(&row.page->segment(0)), index_(row.index) {}

    [[nodiscard]] VARVE_INLINE std::byte* cell(std::size_t size) const noexcept {
        return segment_->data + index_ * size;
    }

    VARVE_INLINE void advance() noexcept { ++segment_; }

private:
    const Segment* segment_;
    std::size_t index_;
};

// Moves `count` columns of the gap to `arrival`, and refills them from `filler`.
VARVE_INLINE void pass_columns(const Column*& column, std::size_t count, PlainRow& arrival,
                               PlainRow& gap, PlainRow& filler) noexcept {
    for (const Column* const end = column + count; column != end; ++column) {
        if (const std::size_t size = column->stride; size != 0) {
            pass_bytes(arrival.cell(size), gap.cell(size), filler.cell(size), size);
        }
        arrival.advance();
        gap.advance();
        filler.advance();
    }
}

VARVE_INLINE void refill_column(const Column& column, PlainRow& gap, PlainRow& filler) noexcept {
    if (const std::size_t size = column.stride; size != 0) {
        VARVE_PREFETCH(gap.cell(size));
        copy_bytes(gap.cell(size), filler.cell(size), size);
    }
    gap.advance();
    filler.advance();
}

} // namespace

// Destructors run before anything moves, so that they can look up the entity's other values.
void move_rows(Page& from, Page& to, std::span<const Move> moves) noexcept {
    const std::span<const Column> columns = from.table->columns;
    for (std::size_t index = 0; from.table != to.table && index < columns.size(); ++index) {
        const Component& component = *columns[index].component;
        if ((!component.drops_cells || component.toggled) && !to.table->has(component)) {
            for (const Move& move : moves) {
                vacate_cells(columns[index], from.segment(index), move.from, move.count);
            }
        }
    }
    move_entities(from, to, moves);
    const std::span<const Column> targets = to.table->columns;
    for (std::size_t index = 0, target = 0; index < columns.size(); ++index) {
        while (target < targets.size() && targets[target].id < columns[index].id) {
            ++target;
        }
        if (target < targets.size() && targets[target].id == columns[index].id) {
            move_cells(columns[index], from.segment(index), targets[target], to.segment(target),
                       moves);
        }
    }
}

void vacate_rows(Page& page, std::uint32_t first, std::uint32_t count) noexcept {
    const std::span<const Column> columns = page.table->columns;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        vacate_cells(columns[column], page.segment(column), first, count);
    }
}

void erase_row(Row row) noexcept {
    Table& table = *row.page->table;
    if (!table.plain) [[unlikely]] {
        vacate_rows(*row.page, row.index, 1);
        close_gap(row);
        return;
    }
    const Row last = table.last_row();
    PlainRow gap(row);
    PlainRow filler(last);
    for (const Column& column : table.columns) {
        refill_column(column, gap, filler);
    }
    finish_gap(table, last, row);
}

void follow_edge(const Edge& edge, Entity entity, Row from, Row to) noexcept {
    Table& source = *from.page->table;
    Table& target = *edge.target;
    if (!source.plain || !target.plain) [[unlikely]] {
        transfer_row(from, to);
        return;
    }
    const Row last = source.last_row();
    to.page->entities[to.index] = entity;
    source.records.edit(entity.index()).location = to.location();
    finish_gap(source, last, from);
    target.append(to);

    PlainRow arrival(to);
    PlainRow gap(from);
    PlainRow filler(last);
    const Column* column = source.columns.data();
    std::size_t rest = source.columns.size() - edge.column;
    pass_columns(column, edge.column, arrival, gap, filler);
    if (target.columns.size() > source.columns.size()) {
        arrival.advance();
    } else {
        refill_column(*column++, gap, filler);
        --rest;
    }
    pass_columns(column, rest, arrival, gap, filler);
}

void transfer_row(Row from, Row to) noexcept {
    to.page->table->append(to);
    const Move move{from.index, to.index, 1};
    move_rows(*from.page, *to.page, {&move, 1});
    close_gap(from);
}

} // namespace varve::detail

#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/detail/lookup.hpp>

#include "base/bits.hpp"
#include "storage/stamps.hpp"

namespace varve::detail {

class Table;

// The two things that a query can watch a component for.
enum Event : std::uint8_t { changed_event, added_event, event_count };

// A segment's per-row state beyond the values, allocated once its component needs it. One word of
// disabled bits for each block follows in memory; bits past the last row are zero.
struct Marks {
    Stamps* stamps[event_count] = {};

    static std::size_t bytes_for(std::uint32_t rows) noexcept {
        return sizeof(Marks) + blocks_for(rows) * sizeof(Word);
    }

    [[nodiscard]] Word* disabled() noexcept { return reinterpret_cast<Word*>(this + 1); }

    [[nodiscard]] bool is_disabled(std::uint32_t row) noexcept {
        return (disabled()[row / block_rows] & bit(row)) != 0;
    }

    VARVE_INLINE void set_disabled(std::uint32_t row, bool off) noexcept {
        Word& word = disabled()[row / block_rows];
        if (off) {
            word |= bit(row);
        } else {
            word &= ~bit(row);
        }
    }

    // For the first `rows` rows.
    [[nodiscard]] bool any_disabled(std::uint32_t rows) noexcept {
        Word any = 0;
        for (std::uint32_t block = 0; block < blocks_for(rows); ++block) {
            any |= disabled()[block];
        }
        return any != 0;
    }
};

// Up to 4,096 rows of one table. A Segment for each column follows this header in memory.
// Rows [0, size) have no gaps.
struct Page {
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    Entity* entities = nullptr;
    Table* table = nullptr;
    // Blocks that a row came or moved into, which dirties every column. Rows that left the end
    // show in `size` alone.
    Word dirty = 0;
    std::uint64_t serial = 0; // Unlike the id, it is never reused.
    std::uint32_t id = 0;
    std::uint32_t first_row = 0; // In the table.

    [[nodiscard]] VARVE_INLINE Segment& segment(std::size_t column) noexcept {
        return reinterpret_cast<Segment*>(this + 1)[column];
    }

    [[nodiscard]] VARVE_INLINE Location location(std::uint32_t row) const noexcept {
        return {id * page_rows + row};
    }
};

// Fetches a page's header and first segments. The page may be null.
VARVE_INLINE void prefetch_header(const Page* page) noexcept {
    VARVE_PREFETCH(page);
    VARVE_PREFETCH(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(page) + 64));
}

struct Row {
    Page* page = nullptr;
    std::uint32_t index = 0;

    [[nodiscard]] Location location() const noexcept { return page->location(index); }
    [[nodiscard]] std::uint32_t in_table() const noexcept { return page->first_row + index; }
};

} // namespace varve::detail

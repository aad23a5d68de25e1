#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/detail/lookup.hpp>

#include "base/allocator.hpp"
#include "base/bits.hpp"

namespace varve::detail {

VARVE_INLINE Entity entity_at(std::uint32_t slot, std::uint32_t generation) noexcept {
    return Entity::from_bits(std::uint64_t{generation} << 32U | slot);
}

// Where each entity's row is, by entity slot: in the tables, or in one sparse component.
//
// Pages never move. One that was never needed is a shared, read-only page of zeros, so that a
// lookup has no null to test for.
class Records {
public:
    // Keeps `view` up to date.
    Records(Account& account, RecordView& view) noexcept
        : account_(account), view_(view), pages_(&account), dirty_(&account) {}
    Records(const Records&) = delete;
    Records& operator=(const Records&) = delete;
    ~Records();

    [[nodiscard]] const RecordView& view() const noexcept { return view_; }
    [[nodiscard]] VARVE_INLINE Location find(Entity entity) const noexcept {
        return view_.find(entity);
    }

    [[nodiscard]] VARVE_INLINE bool has_page(std::uint32_t page) const noexcept {
        return page < view_.page_count && view_.pages[page] != blank_;
    }

    // Makes the slot writable.
    VARVE_INLINE void cover(std::uint32_t slot) {
        if (!has_page(slot / page_rows)) [[unlikely]] {
            add_page(slot / page_rows);
        }
    }

    [[nodiscard]] VARVE_INLINE Record& edit(std::uint32_t slot) noexcept {
        mark_block(dirty_[slot / page_rows], slot);
        return pages_[slot / page_rows][slot % page_rows];
    }

    // For `count` slots from `first` on, all in one page.
    [[nodiscard]] Record* edit(std::uint32_t first, std::uint32_t count) noexcept;

    VARVE_INLINE void place(Entity entity, Location location) noexcept {
        edit(entity.index()) = {entity.generation(), location};
    }

    // Frees the pages in which no slot has a row, forgetting their generations.
    void drop_unused_pages() noexcept;

    // For each page, the blocks of 64 slots that were written.
    [[nodiscard]] std::span<Word> dirty() noexcept { return dirty_; }

private:
    static const Record* blank_page() noexcept;

    void add_page(std::uint32_t page);
    void free_page(Record* page) noexcept;

    Account& account_;
    RecordView& view_;
    Vector<Record*> pages_;
    Vector<Word> dirty_;
    // Kept here because each binary that links Varve statically has a blank page of its own.
    const Record* blank_ = blank_page();
};

// For a loop over ids in no particular order, fetches the record that it will need a while from
// now.
VARVE_INLINE void prefetch_ahead(const RecordView& records, std::span<const Entity> ids,
                                 std::size_t index) noexcept {
    constexpr std::size_t distance = 24;
    if (index + distance < ids.size()) {
        records.prefetch(ids[index + distance]);
    }
}

// Whether the first 64 ids are of neighbouring slots in one page, and of one generation. Loops
// over such a run have a fixed count, which lets a compiler vectorise them at -O2.
inline bool starts_with_run(std::span<const Entity> ids) noexcept {
    if (ids.size() < block_rows || ids[block_rows - 1].bits() - ids[0].bits() != block_rows - 1 ||
        ids[0].index() % page_rows > page_rows - block_rows) {
        return false;
    }
    std::uint64_t wrong[4] = {};
    for (std::size_t at = 0; at < block_rows - 4; at += 4) {
        for (std::size_t lane = 0; lane < 4; ++lane) {
            wrong[lane] |= ids[at + lane + 4].bits() - ids[at + lane].bits() - 4;
        }
    }
    return (wrong[0] | wrong[1] | wrong[2] | wrong[3]) == 0 && ids[1].bits() == ids[0].bits() + 1 &&
           ids[2].bits() == ids[0].bits() + 2;
}

// The blocks that `count` rows or slots from `first` on fall in. `count` is not zero.
VARVE_INLINE Word blocks_of(std::uint32_t first, std::uint32_t count) noexcept {
    const std::uint32_t last = first + count - 1;
    return (all_bits << (first / block_rows % 64)) & (all_bits >> (63 - last / block_rows % 64));
}

} // namespace varve::detail

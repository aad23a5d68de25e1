#include "storage/page_memory.hpp"

#include <algorithm>
#include <functional>
#include <new>

#include "base/platform.hpp"
#include "storage/page_layout.hpp"
#include "storage/table.hpp"

namespace varve::detail {

// Room for the full-sized pages of one table from `first_row` on. This record ends the allocation.
// A table's slabs do not overlap, and are listed from the last rows down.
struct Slab {
    Slab* lower = nullptr;
    std::byte* memory = nullptr;
    Word in_use = 0;
    std::uint32_t first_row = 0;
    std::uint32_t page_count = 0;

    [[nodiscard]] bool holds(const Page& page) const noexcept {
        const std::less<const void*> before;
        return !before(&page, memory) && before(&page, this);
    }
};

namespace {

// Spare pages then add at most an eighth to a table, and a new slab faults in one huge page at most.
std::uint32_t pages_for_slab(const Table& table, std::uint32_t first_row, std::uint32_t capacity) {
    const std::size_t page_size = lay_out(table, capacity, 1).size;
    return narrow(std::min<std::size_t>({first_row / capacity / 8, huge_page_size / page_size, 64}));
}

PageLayout slab_layout(const Table& table, std::uint32_t capacity, std::uint32_t count) noexcept {
    const PageLayout pages = lay_out(table, capacity, count);
    return {round_up(pages.size, alignof(Slab)) + sizeof(Slab), pages.alignment};
}

// A place in a table's list of slabs.
struct SlabPlace {
    Slab** link = nullptr; // To the first slab that starts at or before the row.
    std::uint32_t rows_to_next = ~std::uint32_t{0};
};

SlabPlace find_slab(Table& table, std::uint32_t row) noexcept {
    SlabPlace place{&table.slabs};
    while (*place.link != nullptr && (*place.link)->first_row > row) {
        place = {&(*place.link)->lower, (*place.link)->first_row - row};
    }
    return place;
}

// The slab that has room for the page, or null if the page is better off alone.
Slab* slab_for(Account& account, Table& table, std::uint32_t first_row, std::uint32_t capacity) {
    if (first_row < capacity) {
        return nullptr;
    }
    const SlabPlace place = find_slab(table, first_row);
    if (Slab* const slab = *place.link) {
        if (const std::uint32_t index = (first_row - slab->first_row) / capacity;
            index < slab->page_count) {
            account.note_reuse();
            // A restore makes a page before it frees the one that it replaces.
            return (slab->in_use & bit(index)) == 0 ? slab : nullptr;
        }
    }
    const std::uint32_t count =
        std::min(pages_for_slab(table, first_row, capacity), place.rows_to_next / capacity);
    if (count < 2) {
        return nullptr;
    }
    const PageLayout layout = slab_layout(table, capacity, count);
    auto* const memory =
        static_cast<std::byte*>(account.allocate_page(layout.size, layout.alignment));
    return *place.link = ::new (memory + layout.size - sizeof(Slab))
               Slab{*place.link, memory, 0, first_row, count};
}

} // namespace

Page* make_page(Account& account, Table& table, std::uint32_t first_row, std::uint32_t capacity) {
    const Page header{.capacity = capacity, .table = &table, .first_row = first_row};
    if (Slab* const slab =
            capacity == table.full_page_rows() ? slab_for(account, table, first_row, capacity) : nullptr) {
        const std::uint32_t index = (first_row - slab->first_row) / capacity;
        slab->in_use |= bit(index);
        return place_page(header, slab->memory, index, slab->page_count);
    }
    const PageLayout layout = lay_out(table, capacity, 1);
    return place_page(header, account.allocate_page(layout.size, layout.alignment), 0, 1);
}

void free_page(Account& account, Page& page) noexcept {
    Table& table = *page.table;
    Slab*& link = *find_slab(table, page.first_row).link;
    const Slab* const slab = link;
    if (slab == nullptr || !slab->holds(page)) {
        const PageLayout layout = lay_out(table, page.capacity, 1);
        account.deallocate_page(&page, layout.size, layout.alignment);
        return;
    }
    account.note_reuse();
    link->in_use &= ~bit((page.first_row - slab->first_row) / page.capacity);
    if (slab->in_use == 0) {
        link = slab->lower;
        const PageLayout layout = slab_layout(table, page.capacity, slab->page_count);
        account.deallocate_page(slab->memory, layout.size, layout.alignment);
    }
}

} // namespace varve::detail

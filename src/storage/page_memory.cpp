#include "storage/page_memory.hpp"

#include <algorithm>
#include <functional>
#include <new>

#include "base/platform.hpp"
#include "storage/page_layout.hpp"
#include "storage/table.hpp"

namespace varve::detail {

// Room for the full-sized pages of one table from `first_row` on. This record ends the allocation.
//
// A table's slabs are listed newest first. Two may be for the same rows, because a restore makes
// its pages before it frees those that they replace.
struct Slab {
    Slab* older = nullptr;
    std::byte* memory = nullptr;
    Word in_use = 0;
    std::uint32_t first_row = 0;
    std::uint32_t page_count = 0;

    [[nodiscard]] bool holds(const Page& page) const noexcept {
        const std::less<const void*> before;
        return !before(&page, memory) && before(&page, this);
    }

    [[nodiscard]] std::uint32_t index_of(const Page& page) const noexcept {
        return (page.first_row - first_row) / page.capacity;
    }

    [[nodiscard]] bool has_room_for(const Page& page) const noexcept {
        return page.first_row >= first_row && index_of(page) < page_count &&
               (in_use & bit(index_of(page))) == 0;
    }
};

namespace {

// Spare pages then add at most an eighth to a table, and a slab faults in one huge page at most.
std::uint32_t pages_for_slab(const Page& first) {
    const std::size_t pages_before = first.first_row / first.capacity;
    const std::size_t page_size = lay_out(*first.table, first.capacity, 1).size;
    return narrow(std::min<std::size_t>({pages_before / 8, huge_page_size / page_size, 64}));
}

PageLayout slab_layout(const Page& page, std::uint32_t count) noexcept {
    const PageLayout pages = lay_out(*page.table, page.capacity, count);
    return {round_up(pages.size, alignof(Slab)) + sizeof(Slab), pages.alignment};
}

// Null if the page is better off alone.
Slab* slab_for(Account& account, const Page& header) {
    Table& table = *header.table;
    const std::uint32_t count = header.first_row < header.capacity ? 0 : pages_for_slab(header);
    if (count < 2 || header.capacity != table.full_page_rows()) {
        return nullptr;
    }
    for (Slab* slab = table.slabs; slab != nullptr; slab = slab->older) {
        if (slab->has_room_for(header)) {
            account.note_reuse();
            return slab;
        }
    }
    const PageLayout layout = slab_layout(header, count);
    auto* const memory =
        static_cast<std::byte*>(account.allocate_page(layout.size, layout.alignment));
    table.slabs = ::new (memory + layout.size - sizeof(Slab))
        Slab{table.slabs, memory, 0, header.first_row, count};
    return table.slabs;
}

// The pointer to the page's slab, or the null one that ends the list.
Slab*& link_to_slab(const Page& page) noexcept {
    Slab** link = &page.table->slabs;
    while (*link != nullptr && !(*link)->holds(page)) {
        link = &(*link)->older;
    }
    return *link;
}

} // namespace

Page* make_page(Account& account, Table& table, std::uint32_t first_row, std::uint32_t capacity) {
    const Page header{.capacity = capacity, .table = &table, .first_row = first_row};
    if (Slab* const slab = slab_for(account, header)) {
        slab->in_use |= bit(slab->index_of(header));
        return place_page(header, slab->memory, slab->index_of(header), slab->page_count);
    }
    const PageLayout layout = lay_out(table, capacity, 1);
    return place_page(header, account.allocate_page(layout.size, layout.alignment), 0, 1);
}

void free_page(Account& account, Page& page) noexcept {
    Slab*& link = link_to_slab(page);
    Slab* const slab = link;
    if (slab == nullptr) {
        const PageLayout layout = lay_out(*page.table, page.capacity, 1);
        account.deallocate_page(&page, layout.size, layout.alignment);
        return;
    }
    account.note_reuse();
    slab->in_use &= ~bit(slab->index_of(page));
    if (slab->in_use == 0) {
        link = slab->older;
        const PageLayout layout = slab_layout(page, slab->page_count);
        account.deallocate_page(slab->memory, layout.size, layout.alignment);
    }
}

bool share_a_slab(const Page& one, const Page& other) noexcept {
    const Slab* const slab = link_to_slab(one);
    return slab != nullptr && slab->holds(other);
}

} // namespace varve::detail

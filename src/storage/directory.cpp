#include "storage/directory.hpp"

#include <algorithm>
#include <bit>

#include "storage/table.hpp"

namespace varve::detail {
namespace {

constexpr std::uint32_t no_page = DirectoryEntry::no_page;

// The bound by rows keeps a world of very many tiny tables from spending its memory here.
std::size_t size_limit(const Component& component) noexcept {
    const std::size_t worthwhile = std::max<std::size_t>(component.listed_rows / 4, 8192);
    return std::bit_ceil(std::clamp<std::size_t>(8 * component.listed_pages, 256, worthwhile));
}

// Tags have no values to look up.
bool is_listable(const Column& column) noexcept {
    return column.stride != 0;
}

// False if another page has the entry.
bool try_list(Page& page, std::uint32_t column) noexcept {
    const Column& layout = page.table->columns[column];
    Component& component = *layout.component;
    if (component.entries.empty()) {
        return false;
    }
    DirectoryEntry& entry = component.entries[page.id & component.directory_mask];
    if (entry.page == no_page) {
        entry = {page.id, layout.stride, &page.segment(column),
                 reinterpret_cast<std::uintptr_t>(page.segment(column).data) -
                     std::uintptr_t{page.location(0).bits} * layout.stride};
    }
    return entry.page == page.id;
}

// The old entries cover tables that have no row yet, and the tables cover lost collisions.
void rebuild(Component& component, std::size_t size) {
    Vector<DirectoryEntry> old(size, component.entries.get_allocator());
    old.swap(component.entries);
    component.directory = size != 0 ? component.entries.data() : &no_directory;
    component.directory_mask = size != 0 ? narrow(size - 1) : 0;
    std::size_t kept = 0;
    for (const DirectoryEntry& entry : old) {
        if (entry.page != no_page) {
            DirectoryEntry& place = component.entries[entry.page & (size - 1)];
            kept += place.page == no_page ? 1 : 0;
            place = entry;
        }
    }
    if (kept + 1 >= component.listed_pages) {
        return;
    }
    for (Table* table : component.tables) {
        const std::uint32_t column = table->find_column(component);
        if (is_listable(table->columns[column])) {
            for (Page* page : table->pages()) {
                try_list(*page, column);
            }
        }
    }
}

} // namespace

void list_column(Page& page, std::uint32_t column) noexcept {
    if (!is_listable(page.table->columns[column])) {
        return;
    }
    Component& component = *page.table->columns[column].component;
    ++component.listed_pages;
    component.listed_rows += page.capacity;
    if_memory_allows([&] {
        while (!try_list(page, column) && component.entries.size() < size_limit(component)) {
            rebuild(component, std::max<std::size_t>(2 * component.entries.size(), 2));
        }
    });
}

void unlist_column(Page& page, std::uint32_t column) noexcept {
    if (!is_listable(page.table->columns[column])) {
        return;
    }
    Component& component = *page.table->columns[column].component;
    --component.listed_pages;
    component.listed_rows -= page.capacity;
    if (Lookup::entry_for(component, page.location(0)).page == page.id) {
        component.entries[page.id & component.directory_mask] = {};
    }
}

void shrink_directory(Component& component) noexcept {
    const std::size_t wanted = component.listed_pages != 0 ? size_limit(component) : 0;
    if_memory_allows([&] { rebuild(component, std::min(component.entries.size(), wanted)); });
}

} // namespace varve::detail

#include "storage/directory.hpp"

#include <algorithm>
#include <bit>

#include "storage/table.hpp"

namespace varve::detail {
namespace {

constexpr std::uint32_t no_key = DirectoryEntry{}.key;

std::size_t size_limit(const Component& component) noexcept {
    return std::bit_ceil(std::max<std::size_t>(8 * component.listed_pages, 256));
}

// An entry has room only for strides below 4,096. Tags have no values to look up.
bool is_listable(const Column& column) noexcept {
    return column.stride != 0 && column.stride < page_rows;
}

// False if another page has the entry.
bool try_list(Page& page, std::uint32_t column) noexcept {
    const Column& layout = page.table->columns[column];
    Component& component = *layout.component;
    if (component.entries.empty()) {
        return false;
    }
    Segment& segment = page.segment(column);
    const std::uint32_t key = page.location(layout.stride).bits;
    DirectoryEntry& entry = component.entries[page.id & component.directory_mask];
    if (entry.key == no_key) {
        const auto distance = segment.data - reinterpret_cast<std::byte*>(&segment);
        entry = {key, static_cast<std::uint32_t>(distance), segment.data};
    }
    return entry.key == key;
}

// The old entries cover tables that have no row yet, and the tables cover lost collisions.
void rebuild(Component& component, std::size_t size) {
    Vector<DirectoryEntry> old(size, component.entries.get_allocator());
    old.swap(component.entries);
    component.directory = size != 0 ? component.entries.data() : &no_directory;
    component.directory_mask = size != 0 ? narrow(size - 1) : 0;
    std::size_t kept = 0;
    for (const DirectoryEntry& entry : old) {
        if (entry.key != no_key) {
            DirectoryEntry& place = component.entries[entry.key / page_rows & (size - 1)];
            kept += place.key == no_key ? 1 : 0;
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
    if (Lookup::covers(Lookup::entry_for(component, page.location(0)), page.location(0))) {
        component.entries[page.id & component.directory_mask] = {};
    }
}

void shrink_directory(Component& component) noexcept {
    const std::size_t wanted = component.listed_pages != 0 ? size_limit(component) : 0;
    if_memory_allows([&] { rebuild(component, std::min(component.entries.size(), wanted)); });
}

} // namespace varve::detail

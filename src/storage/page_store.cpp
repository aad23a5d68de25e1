#include "storage/page_store.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <new>

#include "base/fail.hpp"
#include "base/scope.hpp"
#include "storage/directory.hpp"
#include "storage/page_memory.hpp"
#include "storage/table.hpp"

namespace varve::detail {

PageStore::PageStore(Allocator& allocator, Lookup& lookup) noexcept
    : allocator_(allocator),
      lookup_(lookup),
      entries_(&allocator.bookkeeping),
      free_ids_(&allocator.bookkeeping) {
    lookup.page_entries = &no_entry;
}

Page* PageStore::create(Table& table, std::uint32_t first_row, std::uint32_t capacity) {
    if (free_ids_.empty()) {
        reserve_ids(std::max<std::size_t>(entries_.size(), 1) + 1);
    }
    Page* const page = allocate(table, first_row, capacity);
    std::pop_heap(free_ids_.begin(), free_ids_.end(), std::greater<>());
    install(*page, free_ids_.back());
    free_ids_.pop_back();
    return page;
}

void PageStore::destroy(Page& page) noexcept {
    uninstall(page);
    free_ids_.push_back(page.id);
    std::push_heap(free_ids_.begin(), free_ids_.end(), std::greater<>());
    deallocate(page);
}

Page* PageStore::allocate(Table& table, std::uint32_t first_row, std::uint32_t capacity) {
    Page* const page = make_page(account_of(table), table, first_row, capacity);
    OnExit undo([&] { deallocate(*page); });
    for (std::size_t column = 0; table.marked && column < table.columns.size(); ++column) {
        const Component& component = *table.columns[column].component;
        if (component.marked) {
            give_marks(*page, page->segment(column));
        }
        for (const Event event : {changed_event, added_event}) {
            if (component.stamped[event]) {
                give_stamps(*page, page->segment(column), event);
            }
        }
    }
    undo.dismiss();
    return page;
}

void PageStore::reserve_ids(std::size_t end) {
    if (end > limit_ + 1) {
        fail(Errc::limit_reached, "the world has reached its limit of ", limit_,
             " pages. Call shrink to drop empty tables, or make rarely shared components sparse.");
    }
    make_room(free_ids_, end);
    make_room(entries_, end);
    while (entries_.size() < end) {
        // An id above all the others can go last in the heap.
        if (!entries_.empty()) {
            free_ids_.push_back(narrow(entries_.size()));
        }
        entries_.push_back(no_entry);
    }
    lookup_.page_entries = entries_.empty() ? &no_entry : entries_.data();
}

void PageStore::install(Page& page, std::uint32_t id) noexcept {
    page.id = id;
    page.serial = ++epoch_;
    entries_[id] = {&page.table->signature, &page};
    for (std::uint32_t column = 0; column < page.table->columns.size(); ++column) {
        list_column(page, column);
    }
}

void PageStore::uninstall(Page& page) noexcept {
    for (std::uint32_t column = 0; column < page.table->columns.size(); ++column) {
        unlist_column(page, column);
    }
    entries_[page.id] = no_entry;
    ++epoch_;
    ++lookup_.address_epoch;
}

void PageStore::find_free_ids() noexcept {
    free_ids_.clear();
    for (std::uint32_t id = 1; id < entries_.size(); ++id) {
        if (entries_[id].page == nullptr) {
            free_ids_.push_back(id);
        }
    }
}

// If memory runs out part-way, the marks already made stay unused until the next attempt.
void PageStore::add_marks(Component& component) {
    if (!component.marked) {
        for_each_segment(component,
                         [this](Page& page, Segment& segment) { give_marks(page, segment); });
        component.marked = true;
        component.update_plain();
    }
}

void PageStore::add_stamps(Component& component, Event event) {
    if (!component.stamped[event]) {
        for_each_segment(component,
                         [&](Page& page, Segment& segment) { give_stamps(page, segment, event); });
        component.stamped[event] = true;
        component.stamped_since[event] = component.clock;
        component.watched = component.stamped[changed_event];
    }
}

void PageStore::drop_stamps(Component& component, Event event) noexcept {
    component.stamped[event] = false;
    component.watched = component.stamped[changed_event];
    for_each_segment(component,
                     [&](Page& page, Segment& segment) { free_stamps(page, segment, event); });
}

template <class Visit>
void PageStore::for_each_segment(const Component& component, Visit visit) {
    for (const PageEntry& entry : entries_) {
        if (entry.page != nullptr && entry.page->table->has(component)) {
            visit(*entry.page, entry.page->segment(entry.page->table->find_column(component)));
        }
    }
}

Account& PageStore::account_of(const Table& table) noexcept {
    return table.sparse ? allocator_.sparse : allocator_.tables;
}

void PageStore::give_marks(Page& page, Segment& segment) {
    if (segment.marks == nullptr) {
        const std::size_t bytes = Marks::bytes_for(page.capacity);
        void* const memory = allocator_.tracking.allocate_page(bytes, alignof(Marks));
        segment.marks = ::new (memory) Marks;
        std::memset(segment.marks->disabled(), 0, bytes - sizeof(Marks));
    }
}

void PageStore::give_stamps(Page& page, Segment& segment, Event event) {
    if (segment.marks->stamps[event] == nullptr) {
        void* const memory =
            allocator_.tracking.allocate_page(Stamps::bytes_for(page.capacity), alignof(Stamps));
        segment.marks->stamps[event] = ::new (memory) Stamps(page.capacity);
    }
}

void PageStore::free_stamps(Page& page, Segment& segment, Event event) noexcept {
    if (segment.marks != nullptr && segment.marks->stamps[event] != nullptr) {
        allocator_.tracking.deallocate_page(std::exchange(segment.marks->stamps[event], nullptr),
                                            Stamps::bytes_for(page.capacity), alignof(Stamps));
    }
}

void PageStore::deallocate(Page& page) noexcept {
    const Table& table = *page.table;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        Segment& segment = page.segment(column);
        if (segment.marks != nullptr) {
            free_stamps(page, segment, changed_event);
            free_stamps(page, segment, added_event);
            allocator_.tracking.deallocate_page(segment.marks, Marks::bytes_for(page.capacity),
                                                alignof(Marks));
        }
    }
    free_page(account_of(table), page);
}

} // namespace varve::detail

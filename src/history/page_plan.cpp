#include "history/page_plan.hpp"

#include <algorithm>

#include "storage/page_memory.hpp"

namespace varve::detail {

PagePlan::PagePlan(Store& store) noexcept
    : store_(store),
      by_id_(&store.allocator.scratch),
      tables_(&store.allocator.scratch),
      order_(&store.allocator.scratch),
      dropped_(&store.allocator.scratch),
      displaced_(&store.allocator.scratch),
      sorted_(&store.allocator.scratch) {}

PagePlan::~PagePlan() {
    for (Page* page : by_id_) {
        if (page != nullptr && page->serial == 0) {
            store_.pages.deallocate(*page);
        }
    }
}

void PagePlan::prepare(const Layout& layout, std::span<Component* const> components) {
    by_id_.resize(std::max(layout.pages.size(), store_.pages.entries().size()));
    for (const Layout::TableShape& shape : layout.tables()) {
        order_.push_back(&table_for(shape, components));
        plan_table(*order_.back(), layout, shape);
    }
    for (const Layout::TableShape& shape : layout.sets()) {
        plan_table(components[shape.types[0]]->set->table, layout, shape);
    }
    plan_other_pages();
    store_.pages.reserve_ids(by_id_.size());
    prepared_ = true;
}

void PagePlan::commit() noexcept {
    if (!prepared_) {
        return;
    }
    // Tables that are not in the layout end up with no pages.
    for (Page* page : dropped_) {
        Vector<Page*> none(&store_.allocator.bookkeeping);
        page->table->swap_pages(none);
    }
    for (Page* page : dropped_) {
        store_.pages.uninstall(*page);
        store_.pages.deallocate(*page);
    }
    for (Page* page : displaced_) {
        store_.pages.uninstall(*page);
    }
    store_.tables.reorder(order_);

    // A directory that grows looks through the tables' pages, so each needs its id by then.
    for (std::uint32_t id = 0; id < by_id_.size(); ++id) {
        if (by_id_[id] != nullptr && by_id_[id]->id != id) {
            renumber(*by_id_[id], id);
        }
    }
    for (TablePlan& plan : tables_) {
        plan.table->swap_pages(plan.pages);
    }
    for (std::uint32_t id = 0; id < by_id_.size(); ++id) {
        if (by_id_[id] != nullptr && store_.pages.entries()[id].page == nullptr) {
            store_.pages.install(*by_id_[id], id);
        }
    }
    store_.pages.find_free_ids();
    by_id_.clear();
    prepared_ = false;
}

Table& PagePlan::table_for(const Layout::TableShape& shape,
                           std::span<Component* const> components) {
    sorted_.clear();
    for (const std::uint32_t type : shape.types) {
        sorted_.push_back(components[type]);
    }
    std::ranges::sort(sorted_, {}, &Component::id);
    return store_.tables.get(sorted_);
}

void PagePlan::plan_table(Table& table, const Layout& layout, const Layout::TableShape& shape) {
    const std::span<const PageEntry> live = store_.pages.entries();
    for (const std::uint32_t id : shape.pages) {
        const Layout::PageShape& wanted = layout.pages[id];
        Page* const page = id < live.size() ? live[id].page : nullptr;
        const bool fits = page != nullptr && page->table == &table &&
                          page->first_row == wanted.first_row && page->capacity == wanted.capacity;
        by_id_[id] = fits ? page : nullptr;
    }
    if (!shape.pages.empty()) {
        replace_whole_slabs(table, layout.pages[shape.pages.back()].first_row);
    }
    bool same = table.pages().size() == shape.pages.size();
    for (const std::uint32_t id : shape.pages) {
        if (by_id_[id] == nullptr) {
            const Layout::PageShape& wanted = layout.pages[id];
            by_id_[id] = store_.pages.allocate(table, wanted.first_row, wanted.capacity);
            same = false;
        }
    }
    if (!same) {
        Vector<Page*> pages(&store_.allocator.bookkeeping);
        pages.reserve(shape.pages.size());
        for (const std::uint32_t id : shape.pages) {
            pages.push_back(by_id_[id]);
        }
        tables_.push_back({&table, std::move(pages)});
    }
}

// A page that stayed while its neighbours were replaced would keep all of their slab from being
// freed. Pages that start after `last_start` go without a replacement.
void PagePlan::replace_whole_slabs(const Table& table, std::uint32_t last_start) noexcept {
    const std::span<Page* const> pages = table.pages();
    const auto stays = [&](std::size_t at) { return by_id_[pages[at]->id] == pages[at]; };
    const auto follow = [&](std::size_t at, std::size_t neighbour) {
        if (stays(at) && !stays(neighbour) && pages[neighbour]->first_row <= last_start &&
            share_a_slab(*pages[at], *pages[neighbour])) {
            by_id_[pages[at]->id] = nullptr;
        }
    };
    for (std::size_t at = 1; at < pages.size(); ++at) {
        follow(at, at - 1);
    }
    for (std::size_t at = pages.size(); at > 1; --at) {
        follow(at - 2, at - 1);
    }
}

void PagePlan::plan_other_pages() {
    for (const PageEntry& entry : store_.pages.entries()) {
        Page* const page = entry.page;
        if (page == nullptr || by_id_[page->id] == page) {
            continue;
        }
        if (!page->table->sparse || is_in_history(*page->table)) {
            dropped_.push_back(page);
        } else if (by_id_[page->id] == nullptr) {
            by_id_[page->id] = page;
        } else {
            displaced_.push_back(page);
        }
    }
    std::size_t id = 1;
    for (Page* page : displaced_) {
        while (id < by_id_.size() && by_id_[id] != nullptr) {
            ++id;
        }
        grow_to(by_id_, id + 1);
        by_id_[id] = page;
    }
}

// Only a transient component's records need rewriting. The others come from the snapshot.
void PagePlan::renumber(Page& page, std::uint32_t id) noexcept {
    page.id = id;
    for (std::uint32_t row = 0; page.serial != 0 && row < page.size; ++row) {
        page.table->records.place(page.entities[row], page.location(row));
    }
}

} // namespace varve::detail

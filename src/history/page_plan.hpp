#pragma once

#include <cstdint>
#include <span>

#include "history/layout.hpp"
#include "storage/store.hpp"

namespace varve::detail {

// Gives a world the tables and pages of a layout, keeping the pages that it already has.
// Nothing changes until `commit`.
class PagePlan {
public:
    explicit PagePlan(Store& store) noexcept;
    PagePlan(const PagePlan&) = delete;
    PagePlan& operator=(const PagePlan&) = delete;
    ~PagePlan();

    // Without this call, the plan is to leave all as it is.
    void prepare(const Layout& layout, std::span<Component* const> components);

    // The page that will have this id of the layout.
    [[nodiscard]] Page& page(std::uint32_t id) const noexcept {
        return *(prepared_ ? by_id_[id] : store_.pages.entries()[id].page);
    }

    [[nodiscard]] bool is_new(std::uint32_t id) const noexcept { return page(id).serial == 0; }

    // The pages that will go. Their values must be destroyed before `commit`.
    [[nodiscard]] std::span<Page* const> dropped() const noexcept { return dropped_; }

    // The pages must have their final sizes by now.
    void commit() noexcept;

private:
    struct TablePlan {
        Table* table;
        Vector<Page*> pages;
    };

    Table& table_for(const Layout::TableShape& shape, std::span<Component* const> components);
    void plan_table(Table& table, const Layout& layout, const Layout::TableShape& shape);
    void replace_whole_slabs(const Table& table, std::uint32_t last_start) noexcept;
    void plan_other_pages();
    static void renumber(Page& page, std::uint32_t id) noexcept;

    Store& store_;
    bool prepared_ = false;
    Vector<Page*> by_id_;
    Vector<TablePlan> tables_;
    Vector<Table*> order_;
    Vector<Page*> dropped_;
    Vector<Page*> displaced_; // Pages of transient components whose ids the layout needs.
    Vector<Component*> sorted_;
};

} // namespace varve::detail

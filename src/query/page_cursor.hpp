#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "query/frozen.hpp"
#include "query/plan.hpp"

namespace varve::detail {

// The tables that an iteration goes through. It keeps indexes and not iterators, because a
// callback can make the lists grow.
struct TableSource {
    const Vector<Table*>* tables = nullptr;
    // A cached query's columns for each table. Without them, the tables are only candidates.
    const Vector<std::uint16_t>* columns = nullptr;
    std::size_t size = 0;

    template <class Visit>
    VARVE_INLINE void for_each(const Plan& plan, Visit visit) const {
        for (std::size_t index = 0; index < size; ++index) {
            const Table& table = *(*tables)[index];
            if ((columns != nullptr || plan.admits(table)) && !visit(table)) {
                return;
            }
        }
    }
};

// Steps through the pages of a plan's tables, leaving out rows added since the iteration began.
class PageCursor {
public:
    PageCursor(const Plan& plan, const Frozen& frozen) noexcept : plan_(plan), frozen_(frozen) {}

    void start(const TableSource& source) noexcept {
        source_ = source;
        next_table_ = 0;
        table_ = nullptr;
    }

    VARVE_INLINE bool next() noexcept {
        while (table_ == nullptr || next_row_ >= frozen_.size_of(*table_)) {
            if (next_table_ == source_.size) {
                return false;
            }

            enter((*source_.tables)[next_table_++]);
        }
        page_ = table_->tail();
        if (page_->first_row != next_row_) {
            page_ = table_->locate(next_row_).page;
        }
        rows_ = std::min(page_->size, frozen_.size_of(*table_) - next_row_);
        next_row_ += page_->capacity;
        return true;
    }

    // As repeated calls of `next`, with `visit(page, rows, columns)` for each, until that returns
    // false or the pages run out. Cached tables of one page, the usual kind, take a short cut.
    template <class Visit>
    VARVE_INLINE void visit_pages(Visit visit) noexcept {
        const bool direct = source_.columns != nullptr && frozen_.empty();
        while (next() && visit(*page_, rows_, columns())) {
            if (direct && next_row_ >= table_->size() && !visit_small_tables(visit)) {
                return;
            }
        }
    }

    [[nodiscard]] Page& page() const noexcept { return *page_; }
    [[nodiscard]] std::uint32_t rows() const noexcept { return rows_; }

    // Each active term's column in the current table.
    [[nodiscard]] VARVE_INLINE const std::uint16_t* columns() const noexcept {
        return source_.columns != nullptr
                   ? source_.columns->data() + (next_table_ - 1) * plan_.active_count
                   : found_columns_;
    }

private:
    template <class Visit>
    VARVE_INLINE bool visit_small_tables(Visit& visit) noexcept {
        constexpr std::size_t distance = 8;
        Table* const* const tables = source_.tables->data();
        const std::uint16_t* const columns = source_.columns->data();
        const std::size_t terms = plan_.active_count;
        const std::size_t end = source_.size;
        std::size_t index = next_table_;
        bool wants_more = true;
        for (; wants_more && index < end; ++index) {
            // Each table is a cache miss, and its page another.
            if (index + 2 * distance < end) {
                VARVE_PREFETCH(tables[index + 2 * distance]);
                prefetch_header(tables[index + distance]->tail());
            }
            if (const std::uint32_t size = tables[index]->size(); size != 0) {
                Page& page = *tables[index]->tail();
                if (page.size != size) {
                    break;
                }
                wants_more = visit(page, size, columns + index * terms);
            }
        }
        next_table_ = index;
        table_ = nullptr;
        return wants_more;
    }

    VARVE_INLINE void enter(const Table* table) noexcept {
        table_ = table;
        next_row_ = 0;
        if (source_.columns != nullptr) {
            return;
        }
        if (table->size() != 0 && (table->sparse || plan_.admits(*table))) {
            plan_.find_columns(*table, found_columns_);
        } else {
            table_ = nullptr;
        }
    }

    const Plan& plan_;
    const Frozen& frozen_;
    TableSource source_;
    std::size_t next_table_ = 0;
    const Table* table_ = nullptr;
    Page* page_ = nullptr;
    std::uint32_t next_row_ = 0;
    std::uint32_t rows_ = 0;
    std::uint16_t found_columns_[max_plan_terms] = {};
};

} // namespace varve::detail

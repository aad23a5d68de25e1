#include "query/walkers.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "query/host.hpp"
#include "query/query_state.hpp"
#include "query/walker.hpp"

namespace varve::detail {
namespace {

bool has_needed_sets(const Store& store, const Walker& walker, Entity entity) noexcept {
    return std::ranges::all_of(walker.plan.terms, [&](const PlanTerm& term) {
        if (!term.is_required() || term.set() == nullptr) {
            return true;
        }
        const Location at = term.set()->view.find(entity);
        return at && walker.frozen.existed(store.row_at(at));
    });
}

// Without<T> admits a table that has T, in case some are disabled. If none is, it walks no row.
bool excludes_every_row(const Walker& walker, const Table& table) noexcept {
    const auto excludes = [&table](const PlanTerm& term) {
        if (term.use != Use::without || !term.filters || !table.has(*term.component)) {
            return false;
        }
        const std::uint32_t column = table.find_column(*term.component);
        return !term.component->toggled || std::ranges::all_of(table.pages(), [column](Page* page) {
            return !page->segment(column).marks->any_disabled(page->size);
        });
    };
    if (walker.last_table != &table) {
        walker.last_table = &table;
        walker.excludes_last_table = std::ranges::any_of(walker.plan.terms, excludes);
    }
    return walker.excludes_last_table && !walker.frozen.was_toggled(table);
}

bool pins_whole(const Walker& walker, Location at) noexcept {
    return !walker.pinned.empty() &&
           std::ranges::count(walker.pinned, walker.host.row_at(at).page->table) != 0;
}

template <class Test>
bool any_walker(const Walker* first, Test test) noexcept {
    for (const Walker* walker = first; walker != nullptr; walker = walker->next) {
        if (test(*walker)) {
            return true;
        }
    }
    return false;
}

} // namespace

bool Walker::pins_row(Entity entity, Location home) const noexcept {
    if (plan.impossible) {
        return pins_whole(*this, home);
    }
    const Row row = host.row_at(home);
    const Table& table = *row.page->table;
    if (borrows(table) && frozen.existed(row)) {
        return true;
    }
    if (plan.sparse_only) {
        return has_needed_sets(host, *this, entity);
    }
    return plan.admits(table) && frozen.existed(row) && !excludes_every_row(*this, table);
}

bool Walker::pins_value(const Component& component, Location at) const noexcept {
    return plan.impossible ? pins_whole(*this, at)
                           : plan.names(component) && frozen.existed(host.row_at(at));
}

bool Walker::pins_absence(const Component& component, Entity entity, Location home) const noexcept {
    return plan.names(component) && pins_row(entity, home) && has_needed_sets(host, *this, entity);
}

bool Walker::reaches(const Table& table) const noexcept {
    return table.sparse ? plan.names(*table.columns[0].component)
                        : plan.admits(table) || plan.borrows(table);
}

template <class Bind>
Walker& Walkers::open_with(Bind bind) {
    if (host_.phase == Phase::moving) [[unlikely]] {
        fail(Errc::reentered,
             "cannot run a query from a component's destructor or move constructor, while rows are "
             "being moved. Look values up by id, or run the query afterwards.");
    }
    const std::lock_guard lock(host_.mutex);
    if (idle_ == nullptr) {
        idle_ = host_.allocator.scratch.create<Walker>(host_);
    }
    Walker& walker = *idle_;
    bind(walker);
    walker.serial = ++opened_;
    idle_ = walker.next;
    walker.next = std::exchange(open_, &walker);
    return walker;
}

Walker& Walkers::open(std::span<const TermSpec> terms) {
    return open_with([terms](Walker& walker) { walker.bind(terms); });
}

Walker& Walkers::open(QueryState& query, const Window& window, bool consumes_changes) {
    return open_with([&](Walker& walker) { walker.bind(query, window, consumes_changes); });
}

void Walkers::close(Walker& walker) noexcept {
    std::unique_lock lock(host_.mutex);
    Walker** place = &open_;
    while (*place != &walker) {
        place = &(*place)->next;
    }
    *place = walker.next;
    walker.next = std::exchange(idle_, &walker);
    if (QueryState* const orphan = walker.unbind()) {
        lock.unlock();
        orphan->dispose();
    }
}

Walker& Walkers::find(std::uint64_t serial) {
    const std::lock_guard lock(host_.mutex);
    for (Walker* walker = open_; walker != nullptr; walker = walker->next) {
        if (walker->serial == serial) {
            return *walker;
        }
    }
    fail(Errc::invalid_query, "the rows of a group were used after each_group returned. Use "
                              "group(key) for a view that can be kept.");
}

void Walkers::release_idle() noexcept {
    while (Walker* const walker = idle_) {
        idle_ = walker->next;
        host_.allocator.scratch.dispose(walker);
    }
}

bool Walkers::pin_row(Entity entity, Location home) const noexcept {
    return any_walker(open_, [&](const Walker& walker) { return walker.pins_row(entity, home); });
}

bool Walkers::pin_value(const Component& component, Location at) const noexcept {
    return any_walker(open_,
                      [&](const Walker& walker) { return walker.pins_value(component, at); });
}

bool Walkers::pin_absence(const Component& component, Entity entity, Location home) const noexcept {
    return any_walker(
        open_, [&](const Walker& walker) { return walker.pins_absence(component, entity, home); });
}

void Walkers::keep_size(const Table& table) {
    for (Walker* walker = open_; walker != nullptr; walker = walker->next) {
        if (!walker->plan.impossible && walker->reaches(table)) {
            walker->frozen.keep_size(table);
        }
    }
}

void Walkers::keep_disabled(const Component& component, Location at) {
    for (Walker* walker = open_; walker != nullptr; walker = walker->next) {
        if (component.toggled && walker->plan.names(component)) {
            walker->frozen.keep_disabled(*host_.row_at(at).page->table,
                                         *host_.cell(component, at).segment->marks,
                                         at.row() / block_rows);
        }
    }
}

} // namespace varve::detail

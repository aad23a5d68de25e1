#include "query/query_state.hpp"

#include <algorithm>

#include "query/host.hpp"

namespace varve::detail {

QueryState::QueryState(QueryHost& world, std::span<const TermSpec> terms)
    : Tethered(world.tethers),
      host(world),
      groups(world.allocator.queries),
      comparison(world.allocator.queries),
      last_order(&world.allocator.queries),
      listing(world.allocator.queries),
      specs_(terms.begin(), terms.end(), &world.allocator.queries),
      plan_(world.allocator.queries),
      tables_(&world.allocator.queries),
      columns_(&world.allocator.queries),
      cursors_(&world.allocator.queries),
      watches_(&world.allocator.queries) {
    plan_.terms.reserve(terms.size() + 2);
    for (const TermSpec& spec : terms) {
        const PlanTerm term{.use = spec.use};
        field_count_ += term.is_field() ? 1U : 0U;
        if (term.is_tracked()) {
            cursors_.resize(terms.size());
        }
    }
}

// Stamps that cannot be dropped now, because something may be using them, go at the next shrink.
QueryState::~QueryState() {
    for (const Watch& watch : watches_) {
        const std::lock_guard lock(host.mutex);
        --watch.component->watchers[watch.event];
        if (host.ownership.may_write() && !watch.component->needs_stamps(watch.event) &&
            !host.changing() && !host.walkers.any()) {
            host.pages.drop_stamps(*watch.component, watch.event);
        }
    }
}

void QueryState::dispose() noexcept {
    host.allocator.queries.dispose(this);
}

const Plan& QueryState::current_plan() {
    if (plan_epoch_.load(std::memory_order_acquire) == host.plan_epoch) [[likely]] {
        return plan_;
    }
    const std::lock_guard lock(host.mutex);
    return refresh_plan();
}

const Plan& QueryState::refresh_plan() {
    if (plan_epoch_.load(std::memory_order_relaxed) != host.plan_epoch) {
        // Most new types have nothing to do with this query, and then its tables still hold.
        PlanTerm before[max_plan_terms];
        const std::span old(before, plan_.terms.size());
        std::ranges::copy(plan_.terms, before);
        const Vector<Table*>* const candidates = std::exchange(candidates_, nullptr);
        plan_.resolve(host, specs_);
        if (std::ranges::equal(old, plan_.terms) && table_generation_ == host.tables.generation()) {
            candidates_ = candidates;
        }
        plan_epoch_.store(host.plan_epoch, std::memory_order_release);
    }
    return plan_;
}

TableSource QueryState::refresh_tables() {
    if (plan_.impossible) {
        return {};
    }
    if (candidates_ == nullptr) {
        const Vector<Table*>& candidates = plan_.candidates(host);
        if (running != 0) {
            // An outer run of this query is using the old lists, so this one goes uncached.
            return {&candidates, nullptr, candidates.size()};
        }
        tables_.clear();
        columns_.clear();
        candidates_ = &candidates;
        candidates_seen_ = 0;
        table_generation_ = host.tables.generation();
    }
    for (; candidates_seen_ < candidates_->size(); ++candidates_seen_) {
        Table* const table = (*candidates_)[candidates_seen_];
        if (plan_.admits(*table)) {
            const std::size_t used = tables_.size() * plan_.active_count;
            if (columns_.size() < used + plan_.active_count) {
                columns_.resize(2 * used + 16 * plan_.active_count);
            }
            make_room(tables_, std::max<std::size_t>(tables_.size() + 1, 16));
            plan_.find_columns(*table, columns_.data() + used);
            tables_.push_back(table);
        }
    }
    return {&tables_, &columns_, tables_.size()};
}

// A tracked query must still run, to move its cursors on.
bool QueryState::surely_matches_nothing() const noexcept {
    if (!is_declared || plan_epoch_.load(std::memory_order_acquire) != host.plan_epoch ||
        plan_.tracked) {
        return false;
    }
    const auto is_empty_set = [](const PlanTerm& term) {
        return term.set() != nullptr && term.is_required() && term.set()->table.size() == 0;
    };
    return plan_.impossible ||
           (candidates_ != nullptr && candidates_seen_ == candidates_->size() &&
            std::ranges::all_of(tables_, [](const Table* table) { return table->size() == 0; })) ||
           (plan_.filtered && std::ranges::any_of(plan_.terms, is_empty_set));
}

void QueryState::watch() {
    if (current_plan().tracked) {
        add_watches();
    }
}

// Moving the clock on makes a write by id before the run count as new, whatever ran in between.
void QueryState::resume(std::size_t spec, Tick cursor) {
    cursors_[spec] = cursor;
    for (const PlanTerm& term : current_plan().terms) {
        if (term.writes() && term.component != nullptr && term.component->watched) {
            term.component->clock += 2;
        }
    }
}

void QueryState::drop_order() noexcept {
    groups.suspend();
    comparison.suspend();
    by_depth.store(false, std::memory_order_relaxed);
}

// A query that cannot match yet watches too, so that what it later sees does not depend on when its
// other types were registered.
void QueryState::add_watches() {
    for (const PlanTerm& term : plan_.terms) {
        if (term.is_tracked() && term.component != nullptr &&
            std::ranges::find(watches_, term.spec, &Watch::spec) == watches_.end()) {
            host.add_marks(*term.component);
            host.pages.add_stamps(*term.component, term.event());
            watches_.push_back({term.component, term.event(), term.spec});
            ++term.component->watchers[term.event()];
        }
    }
}

void QueryState::begin_tracking() {
    add_watches();
    // The run's own writes get the tick between those before it and those after.
    for (Watch& watch : watches_) {
        watch.component->clock += 2;
    }
    for (Watch& watch : watches_) {
        watch.run_tick = watch.component->clock - 1;
    }
}

void QueryState::end_tracking(bool completed) noexcept {
    for (Watch& watch : watches_) {
        const Tick tick = std::exchange(watch.run_tick, 0);
        if (completed) {
            cursors_[watch.spec] = std::max(cursors_[watch.spec], tick);
        }
    }
}

// If another query has run since this one last began, it would miss a write stamped as that run's.
Tick QueryState::write_tick(const Component& component) const noexcept {
    for (const Watch& watch : watches_) {
        const Tick own = watch.run_tick != 0 ? watch.run_tick : cursors_[watch.spec];
        if (watch.component == &component && own != 0 && own + 1 == component.clock) {
            return own;
        }
    }
    return component.clock;
}

} // namespace varve::detail

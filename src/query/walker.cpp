#include "query/walker.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "query/host.hpp"
#include "query/pair_terms.hpp"
#include "query/query_state.hpp"

namespace varve::detail {

Walker::Walker(QueryHost& world) noexcept
    : host(world),
      plan(world.allocator.scratch),
      frozen(world.allocator.scratch),
      scanner_(world, plan, frozen, world.allocator.scratch),
      buffer_(*this, plan, scanner_, world.allocator.scratch),
      sorter_(world.allocator.queries),
      collected_(&world.allocator.scratch),
      sources_(&world.allocator.scratch),
      depths_(&world.allocator.scratch),
      ancestry_(world.allocator.scratch),
      listing_(world.allocator.queries) {
    vectorise = world.vectorise;
}

void Walker::bind(std::span<const TermSpec> terms) {
    plan.terms.reserve(max_plan_terms);
    plan.resolve(host, terms);
    const Vector<Table*>& candidates = plan.candidates(host);
    tables_ = {&candidates, nullptr, plan.impossible ? 0 : candidates.size()};
    window_ = {};
    by_depth_ = false;
}

void Walker::bind(QueryState& query, const Window& window, bool consumes_changes) {
    plan = query.refresh_plan();
    tables_ = query.refresh_tables();
    window_ = window;
    by_depth_ = query.by_depth.load(std::memory_order_relaxed);
    if (window.target_count != 0) [[unlikely]] {
        resolve_with_targets(query);
    }
    if (plan.tracked) {
        std::ranges::copy(query.cursors(), since_);
        if (consumes_changes) {
            query.begin_tracking();
            tracking_ = true;
        }
    }
    query_ = &query;
    query.retain();
    ++query.running;
    if (is_ordered()) {
        std::ranges::swap(sorter_.order, query.last_order);
    }
    borrows_listing_ = (plan.linked || by_depth_) && !needs_collecting();
    if (borrows_listing_) {
        std::swap(listing_, query.listing);
    }
}

// The pairs then say which entities to look at, so no tables are needed.
void Walker::resolve_with_targets(const QueryState& query) {
    TermSpec specs[max_plan_terms];
    TermSpec* end = std::ranges::copy(query.specs(), specs).out;
    for (const Window::Target& target : std::span(window_.targets, window_.target_count)) {
        *end++ = {target.relation, Use::related, 0, true, target.entity};
    }
    plan.terms.reserve(max_plan_terms);
    plan.resolve(host, {specs, end});
    tables_ = {};
}

QueryState* Walker::unbind() noexcept {
    size = 0;
    frozen.clear();
    last_table = nullptr;
    listed_ = false;
    if (std::exchange(borrows_listing_, false)) {
        std::swap(listing_, query_->listing);
    }
    listing_.key = {};
    const bool completed = std::exchange(completed_, false);
    if (query_ == nullptr) {
        return nullptr;
    }
    if (std::exchange(tracking_, false)) {
        query_->end_tracking(completed);
    }
    if (is_ordered()) {
        std::ranges::swap(sorter_.order, query_->last_order);
    }
    QueryState* const query = std::exchange(query_, nullptr);
    --query->running;
    return query->release() ? query : nullptr;
}

// Changes are found before the first callback, so that its writes cannot alter what is visited.
void Walker::start(Delivery delivery) {
    if (plan.linked || borrows_listing_) {
        start_listed();
        return;
    }
    if (needs_collecting()) {
        scanner_.replay(collect());
        buffer_.start(delivery, 0, Window::all, window_.partial);
        return;
    }
    scanner_.scan(tables_, since_, Scanner::Need::fields);
    buffer_.start(delivery, window_.first, window_.count, window_.partial);
}

void Walker::start_listed() {
    Window shown = window_;
    if (!borrows_listing_ && needs_collecting()) {
        scanner_.replay(collect());
        fill_listing(Order::as_scanned);
        shown = {};
    } else if (const auto key = Listing::Key::of(host, plan, tables_, by_depth_);
               key != listing_.key) {
        listing_.key = {};
        if (by_depth_) {
            find_matches();
            find_depths();
        }
        scanner_.scan(tables_, since_, Scanner::Need::fields);
        fill_listing(by_depth_ ? Order::by_depth : Order::as_scanned);
        listing_.key = key;
    }
    listing_.mark_written(window_.partial);
    next_listed_ = std::min(shown.first, listing_.size());
    listed_end_ = next_listed_ + std::min(shown.count, listing_.size() - next_listed_);
    listed_ = true;
    size = 0;
}

void Walker::fill_listing(Order order) {
    listing_.lenders.reset(host.pages.entries().size());
    const Scoped noting(scanner_.lenders, &listing_.lenders);
    buffer_.start(Delivery::single_rows, 0, Window::all, false);
    if (order == Order::by_depth) {
        listing_.fill(buffer_, *this, plan.field_count, depths_);
    } else {
        listing_.fill(buffer_, *this, plan.field_count);
    }
}

bool Walker::borrows(const Table& table) const noexcept {
    return plan.borrows(table) && (!listed_ || listing_.lenders.has_any_of(table));
}

std::size_t Walker::count() {
    if (window_.one_group || window_.parent != 0 || plan.targeted ||
        starts_from_pairs(plan, tables_)) {
        return collect().size();
    }
    std::size_t count = 0;
    if (plan.filtered) {
        scanner_.scan(tables_, since_, Scanner::Need::entities);
        while (scanner_.next()) {
            count += scanner_.block().match_count();
        }
    } else {
        tables_.for_each(plan, [&count](const Table& table) {
            count += table.size();
            return true;
        });
    }
    return std::min(count - std::min(count, window_.first), window_.count);
}

void Walker::start_groups() {
    collect();
    next_group_ = 0;
}

bool Walker::next_group(Window& rows, std::int64_t& key) noexcept {
    completed_ = next_group_ == collected_.size();
    if (!completed_) {
        key = sorter_.key_at(next_group_);
        rows = {.first = next_group_,
                .count = sorter_.group(collected_, key).size(),
                .parent = serial,
                .partial = true};
        next_group_ += rows.count;
    }
    return !completed_;
}

bool Walker::advance() noexcept {
    // Short refills keep the stamps close to exact if a callback throws.
    const bool stamping = writes_watched();
    if (stamping) {
        stamp_written(size, 0);
    }
    if (listed_) {
        const std::size_t rest = listed_end_ - next_listed_;
        listing_.deliver(*this, next_listed_,
                         stamping ? std::min<std::size_t>(rest, block_rows) : rest);
        next_listed_ += size;
    } else {
        buffer_.refill(stamping);
    }
    completed_ = size == 0;
    return !completed_;
}

void Walker::find_levels(std::vector<std::uint32_t>& ends) const {
    ends.clear();
    if (by_depth_ && borrows_listing_) {
        ends.assign(listing_.level_ends.begin(), listing_.level_ends.end());
        return;
    }
    for (std::size_t row = 1; by_depth_ && row <= collected_.size(); ++row) {
        if (row == collected_.size() || sorter_.key_at(row) != sorter_.key_at(row - 1)) {
            ends.push_back(narrow(row));
        }
    }
}

// Stamps follow the writes, so a Changed query run from the callback cannot consume them early.
void Walker::stamp_written(std::uint32_t run, std::size_t rows) noexcept {
    if (size == 0 || !writes_watched()) {
        return;
    }
    std::unique_lock lock(host.mutex, std::defer_lock);
    if (window_.partial) {
        lock.lock();
    }
    const std::uint32_t end = std::min(size, run + (rows != 0 ? 1 : 0));
    for (std::uint32_t field = 0; field < plan.field_count; ++field) {
        const Component* const component = plan.terms[field].component;
        if (!plan.terms[field].writes() || component == nullptr || !component->watched) {
            continue;
        }
        const Tick tick = query_ != nullptr ? query_->write_tick(*component) : component->clock;
        for (std::uint32_t at = 0; at < end; ++at) {
            if (columns[at * plan.field_count + field] != nullptr) {
                const std::size_t count = single_rows ? 1 : at == run ? rows : counts[at];
                stamp_run(*component, {entities[at], count}, tick);
            }
        }
    }
}

// A run of tags has no addresses to show that it stays within one page, so it goes row by row.
void Walker::stamp_run(const Component& component, std::span<const Entity> run,
                       Tick tick) const noexcept {
    while (!run.empty()) {
        const Location first = component.records->find(run.front());
        const std::uint32_t count = component.is_tag() ? 1 : narrow(run.size());
        stamp(component, changed_event, *host.cell(component, first).segment, first.row(), count,
              tick);
        run = run.subspan(count);
    }
}

bool Walker::is_ordered() const noexcept {
    return query_ != nullptr && (query_->groups || query_->comparison || by_depth_);
}

// Whether the matches must be found, and put in order, before their fields are.
bool Walker::needs_collecting() const noexcept {
    return plan.tracked || plan.targeted || window_.one_group || window_.parent != 0 ||
           (query_ != nullptr && (query_->groups || query_->comparison)) ||
           (plan.linked && starts_from_pairs(plan, tables_));
}

bool Walker::writes_watched() const noexcept {
    for (std::uint32_t field = 0; field < plan.field_count; ++field) {
        const PlanTerm& term = plan.terms[field];
        if (term.writes() && term.component != nullptr && term.component->watched) {
            return true;
        }
    }
    return false;
}

void Walker::find_matches() {
    // Other slices may be stamping the rows that this one reads the stamps of.
    std::unique_lock lock(host.mutex, std::defer_lock);
    if (window_.partial && plan.tracked) {
        lock.lock();
    }
    // Scattered matches are a cache miss each, so their ids are fetched ahead and read in bunches.
    const Entity* waiting[2 * block_rows];
    std::size_t count = 0;
    const auto flush = [&] {
        for (const Entity* entity : std::span(waiting, std::exchange(count, 0))) {
            collected_.push_back(*entity);
        }
    };
    collected_.clear();
    if (starts_from_pairs(plan, tables_)) {
        find_sources(host, plan, tables_, sources_);
        scanner_.sift(sources_, since_);
    } else {
        scanner_.scan(tables_, since_, Scanner::Need::entities);
    }
    while (scanner_.next()) {
        const Block& block = scanner_.block();
        if (block.all_match) {
            flush();
            collected_.insert(collected_.end(), block.entities, block.entities + block.size);
            continue;
        }
        for_each_bit(block.words, [&](std::uint32_t word) {
            for_each_bit(block.matches[word], [&](std::uint32_t row) {
                waiting[count] = block.entities + word * block_rows + row;
                VARVE_PREFETCH(waiting[count]);
                ++count;
            });
            if (count >= block_rows) {
                flush();
            }
        });
    }
    flush();
    if (plan.targeted) {
        filter_by_targets(host, plan, collected_);
    }
}

void Walker::find_depths() {
    depths_.resize(collected_.size());
    ancestry_.find_depths(host.links.tree, collected_, depths_);
}

std::span<const Entity> Walker::collect() {
    std::span<Entity> found;
    if (window_.parent != 0) {
        found = host.walkers.find(window_.parent).collected_;
    } else {
        find_matches();
        found = collected_;
        if (is_ordered()) {
            depths_.clear();
            if (by_depth_) {
                find_depths();
            }
            sorter_.sort(host, query_->groups, query_->comparison, found, depths_);
            found = window_.one_group ? sorter_.group(found, window_.group) : found;
        }
    }
    found = found.subspan(std::min(window_.first, found.size()));
    return found.first(std::min(window_.count, found.size()));
}

} // namespace varve::detail

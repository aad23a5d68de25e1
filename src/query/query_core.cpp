// The entry points that the inline query code calls.
#include <algorithm>

#include <varve/detail/walk.hpp>

#include "base/fail.hpp"
#include "base/scope.hpp"
#include "query/host.hpp"
#include "query/query_state.hpp"
#include "query/walker.hpp"
#include "storage/permit.hpp"

namespace varve::detail {
namespace {

QueryState& state_of(const Tether& tether) {
    if (tether.get() == nullptr) [[unlikely]] {
        fail(Errc::detached,
             "the query has no world: it was moved from or never assigned, or its world was "
             "destroyed. Make a new one with world.query.");
    }
    return static_cast<QueryState&>(*tether.get());
}

VARVE_INLINE QueryHost& host_to_read(const Lookup& world) {
    host_of(world).ownership.check_read("use a query");
    return host_of(world);
}

VARVE_INLINE QueryState& state_to_read(const Tether& tether) {
    QueryState& query = state_of(tether);
    query.host.ownership.check_read("use a query");
    return query;
}

// Running a query with Changed or Added writes too: it makes stamps and moves their clock.
VARVE_NOINLINE void check_claim_on_terms(const Ownership& ownership,
                                         std::span<const TermSpec> terms) {
    ownership.check_read("run a query");
    for (const TermSpec& spec : terms) {
        if (const PlanTerm term{.use = spec.use}; term.writes()) {
            ownership.check_write("run a query that writes", spec.type->name);
        } else if (term.is_tracked()) {
            ownership.check_write("run a query that tracks changes to", spec.type->name);
        }
    }
}

VARVE_INLINE QueryState& state_to_run(const Tether& tether) {
    QueryState& query = state_of(tether);
    if (query.host.ownership.in_force()) [[unlikely]] {
        check_claim_on_terms(query.host.ownership, query.specs());
    }
    return query;
}

void check_terms(const Store& store, std::span<const TermSpec> terms) {
    for (const TermSpec& spec : terms) {
        const PlanTerm term{.use = spec.use};
        if (term.is_field()) {
            check_access(store, *spec.type, Realm::components, term.writes());
        }
        if (term.writes() &&
            std::ranges::any_of(terms, is_prefab_tag,
                                [](const TermSpec& one) -> const TypeInfo& { return *one.type; })) {
            check_prefab_write(store, *spec.type);
        }
    }
}

// For a query that a running system has captured or made. Counting reads no values.
VARVE_INLINE void check_captured(const QueryState& query, bool reads_values) {
    if (query.host.guarded && !query.is_declared && thread_permit() != nullptr) [[unlikely]] {
        if (!query.cursors().empty()) {
            fail_guarded(query.host, "use a captured query with Changed or Added", {});
        }
        if (reads_values || query.groups) {
            check_terms(query.host, query.specs());
        }
    }
}

// All the tasks of a parallel system have the one query, so none may change it.
void check_orderable(const QueryState& query) {
    if (const Permit* const permit = thread_permit();
        query.is_declared && permit != nullptr && permit->parallel) {
        fail(Errc::invalid_system, "the parallel system \"", permit->system,
             "\" cannot order a query that all its threads share. Capture one that is ordered "
             "already, and declare what it reads.");
    }
}

Runs& start(Walker& walker, Delivery delivery) {
    OnExit undo([&walker] { walker.host.walkers.close(walker); });
    walker.start(delivery);
    undo.dismiss();
    return walker;
}

std::size_t count_and_close(Walker& walker) {
    const OnExit finish([&walker] { walker.host.walkers.close(walker); });
    return walker.count();
}

[[noreturn]] void fail_two_groupings() {
    fail(Errc::invalid_query, "a query cannot have both group_by and parents_first, which groups "
                              "it by depth. Use sort_by to order the rows of each depth.");
}

// Whether the component is one of the plan's fields, among those that `accept` takes.
template <class Accept>
bool has_field(const Plan& plan, const Component* component, Accept accept) noexcept {
    const auto fields = std::span(plan.terms).first(plan.field_count);
    return std::ranges::any_of(
        fields, [&](const PlanTerm& term) { return term.component == component && accept(term); });
}

} // namespace

bool advance(Runs& runs) {
    return static_cast<Walker&>(runs).advance();
}

void close(Runs& runs) noexcept {
    close(runs, runs.size, 0);
}

void close(Runs& runs, std::uint32_t run, std::size_t rows) noexcept {
    auto& walker = static_cast<Walker&>(runs);
    QueryHost& host = walker.host;
    walker.stamp_written(run, rows);
    host.walkers.close(walker);
    if (host.after_iterations != nullptr) [[unlikely]] {
        const bool unwinding = std::uncaught_exceptions() != 0;
        std::exception_ptr error;
        catch_first(error, [&host] { host.after_iterations(host); });
        if (error && !unwinding) {
            host.late_error = std::move(error);
        }
    }
}

void finish(Runs& runs) {
    QueryHost& host = static_cast<Walker&>(runs).host;
    host.walkers.close(static_cast<Walker&>(runs));
    if (host.after_iterations != nullptr) [[unlikely]] {
        host.after_iterations(host);
    }
}

Runs& open_uncached(const Lookup& world, std::span<const TermSpec> terms) {
    if (host_of(world).ownership.in_force()) [[unlikely]] {
        check_claim_on_terms(host_of(world).ownership, terms);
    }
    if (host_of(world).guarded) [[unlikely]] {
        check_terms(host_of(world), terms);
    }
    return start(host_of(world).walkers.open(terms), Delivery::fastest);
}

std::size_t count_uncached(const Lookup& world, std::span<const TermSpec> terms) {
    return count_and_close(host_to_read(world).walkers.open(terms));
}

QueryCore::QueryCore(const Lookup& world, std::span<const TermSpec> terms)
    : state_(*host_to_read(world).allocator.queries.create<QueryState>(host_of(world), terms)) {}

Runs& QueryCore::open(Delivery delivery) const {
    QueryState& query = state_to_run(state_);
    check_captured(query, true);
    return start(query.host.walkers.open(query, window_, !window_.partial), delivery);
}

std::size_t QueryCore::count() const {
    QueryState& query = state_to_read(state_);
    check_captured(query, false);
    return count_and_close(query.host.walkers.open(query, window_, false));
}

QueryState& QueryCore::state() const {
    return state_of(state_);
}

std::size_t QueryCore::field_count() const {
    return state_of(state_).field_count();
}

bool QueryCore::contains(Entity entity) const {
    QueryState& query = state_to_read(state_);
    const Location home = query.host.entities.find(entity);
    return home && query.current_plan().accepts(query.host, entity, home);
}

void* QueryCore::find(const TypeInfo& type, Entity entity, Use use) const {
    QueryState& query = state_of(state_);
    const QueryHost& host = query.host;
    const bool writing = use == Use::write;
    if (host.ownership.in_force()) [[unlikely]] {
        writing ? host.ownership.check_write("write", type.name)
                : host.ownership.check_read("read", type.name);
    }
    const Plan& plan = query.current_plan();
    const Component* const component = host.registry.find(type);
    if (!query.is_declared && host.guarded) {
        writing ? check_write(host, type, entity)
                : check_access(host, type, Realm::components, false);
    }
    // The typed query has checked this at compile time.
    if (type.described != nullptr && !has_field(plan, component, [=](const PlanTerm& term) {
            return !writing || term.writes();
        })) {
        fail(Errc::invalid_query, type.name, " is not a ", writing ? "written" : "data",
             " term of this query. Add such a term, or ask the world.");
    }
    const Location home = host.entities.find(entity);
    if (component == nullptr || !home || !plan.accepts(host, entity, home)) {
        return nullptr;
    }
    const Location at = writing || component->on_instantiate != OnInstantiate::share
                            ? Store::location_for(*component, entity, home)
                            : component->records->find(host.owner_for(*component, entity));
    const Cell cell = host.cell(*component, at);
    if (cell.address == nullptr || is_disabled(*component, *cell.segment, at.row())) {
        return nullptr;
    }
    if (writing) {
        mark_block(cell.segment->dirty, at.row());
        if (component->watched) {
            stamp(*component, changed_event, *cell.segment, at.row(), 1,
                  query.write_tick(*component));
        }
    }
    return value_in(*component, cell.address);
}

// A loop of these mostly waits on cache misses, and only a short call lets them overlap.
template <Use U>
void* QueryCore::find_field(const TypeInfo& type, Entity entity, std::size_t field) const {
    const auto* const query = static_cast<const QueryState*>(state_.get());
    const Plan* const plan = query != nullptr && !query->host.ownership.in_force()
                                 ? query->fresh_plan(query->host.plan_epoch)
                                 : nullptr;
    if (plan == nullptr || (plan->quick_fields & bit(field)) == 0 ||
        (!query->is_declared && query->host.guarded)) [[unlikely]] {
        return find(type, entity, U);
    }
    const Component& component = *plan->terms[field].component;
    const Location home = query->host.entities.find(entity);
    const Word has = query->host.page_entries[home.page()].signature->words[0];
    if (!home || ((plan->needed.words[0] & ~has) | (plan->refused.words[0] & has)) != 0) {
        return nullptr;
    }
    const DirectoryEntry& entry = Lookup::entry_for(component, home);
    if (entry.page != home.page() || (U == Use::write && component.watched)) [[unlikely]] {
        return find(type, entity, U);
    }
    if constexpr (U == Use::write) {
        mark_block(entry.segment->dirty, home.row());
    }
    return Lookup::cell_in(entry, home).address;
}

template void* QueryCore::find_field<Use::read>(const TypeInfo&, Entity, std::size_t) const;
template void* QueryCore::find_field<Use::write>(const TypeInfo&, Entity, std::size_t) const;

void* QueryCore::get(const TypeInfo& type, Entity entity, Use use) const {
    if (void* const value = find(type, entity, use)) [[likely]] {
        return value;
    }
    const QueryHost& host = state_of(state_).host;
    if (!host.has(type, entity)) {
        host.fail_missing("get", type, entity);
    }
    fail(Errc::missing_component, "cannot get ", host.registry.find(type)->type.name, " on ",
         entity,
         ": it does not match the query, or has the component disabled. Use try_get, or ask the "
         "world.");
}

const TypeInfo& QueryCore::type_of(ComponentId id) const {
    return state_to_read(state_).host.registry.at(id).type;
}

void QueryCore::order(const Ordering& ordering) {
    QueryState& query = state_to_read(state_);
    const TypeInfo& type = *ordering.component;
    check_orderable(query);
    if (query.running != 0) {
        fail(Errc::iterating, "cannot order a query by ", type.name,
             " while it is iterating. Do it before the loop.");
    }
    if (type.described != nullptr &&
        !has_field(query.current_plan(), query.host.registry.find(type),
                   [](const PlanTerm& term) { return term.is_needed(); })) {
        fail(Errc::invalid_query, "cannot order a query by ", type.name,
             ": it is not a read or write term of the query. Add it as one.");
    }
    if (ordering.key != nullptr && query.by_depth) {
        fail_two_groupings();
    }
    (ordering.key != nullptr ? query.groups : query.comparison).assign(ordering);
}

// A run that is in progress keeps the order that it began with.
void QueryCore::order_by_depth() const {
    QueryState& query = state_to_read(state_);
    check_orderable(query);
    if (query.groups) {
        fail_two_groupings();
    }
    if (!query.by_depth.load(std::memory_order_relaxed)) {
        query.by_depth = true;
    }
}

QueryCore QueryCore::related_to(const TypeInfo& relation, Entity target) const {
    if (window_.target_count == limits::query_targets) {
        fail(Errc::limit_reached, "a query can be related to at most ", limits::query_targets,
             " targets. Use run-time terms for more.");
    }
    if (window_.first != 0 || window_.count != Window::all || window_.parent != 0) {
        fail(Errc::invalid_query, "cannot narrow a slice, or the rows of each_group, by ",
             relation.name, ". Call related_to first.");
    }
    QueryCore part = *this;
    part.window_.targets[part.window_.target_count++] = {&relation, target};
    part.window_.partial = true;
    return part;
}

QueryCore QueryCore::slice(std::size_t first, std::size_t count) const {
    QueryCore part = *this;
    const std::size_t skipped = std::min({first, window_.count, Window::all - window_.first});
    part.window_.first += skipped;
    part.window_.count = std::min(count, window_.count - skipped);
    part.window_.partial = true;
    return part;
}

QueryCore QueryCore::group(std::int64_t key) const {
    check_grouped();
    QueryCore part = *this;
    part.window_.group = key;
    part.window_.one_group = part.window_.partial = true;
    return part;
}

QueryCore QueryCore::independent_copy() const {
    const QueryState& original = state_of(state_);
    QueryCore copy(original.host, original.specs());
    copy.window_ = window_;
    QueryState& query = copy.state();
    query.groups.share(original.groups);
    query.comparison.share(original.comparison);
    query.by_depth = original.by_depth.load();
    return copy;
}

void QueryCore::check_grouped() const {
    const QueryState& query = state_to_read(state_);
    if (!(query.groups || query.by_depth) || window_.one_group || window_.parent != 0 ||
        window_.first != 0 || window_.count != Window::all) {
        fail(Errc::invalid_query, "cannot take a group of this query. Call group_by or "
                                  "parents_first first, and take the group before "
                                  "any slice.");
    }
}

Runs& QueryCore::open_groups() const {
    check_grouped();
    QueryState& query = state_to_run(state_);
    check_captured(query, true);
    Walker& walker = query.host.walkers.open(query, window_, !window_.partial);
    OnExit undo([&walker] { walker.host.walkers.close(walker); });
    walker.start_groups();
    undo.dismiss();
    return walker;
}

bool QueryCore::next_group(Runs& runs, Window& rows, std::int64_t& key) noexcept {
    return static_cast<Walker&>(runs).next_group(rows, key);
}

} // namespace varve::detail

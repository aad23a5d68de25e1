#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/tethers.hpp"
#include "query/listing.hpp"
#include "query/page_cursor.hpp"
#include "query/plan.hpp"
#include "query/sorter.hpp"

namespace varve::detail {

struct QueryHost;

// What a cached query keeps between runs.
//
// The world does not know of it. The query catches up with new tables when it next runs, so making
// a table costs nothing per query, and making a query changes nothing in the world.
class QueryState final : public Tethered {
public:
    QueryState(QueryHost& world, std::span<const TermSpec> terms);
    ~QueryState();

    void dispose() noexcept override;

    [[nodiscard]] std::size_t field_count() const noexcept { return field_count_; }
    [[nodiscard]] std::span<const TermSpec> specs() const noexcept { return specs_; }

    // Null if it is out of date.
    [[nodiscard]] VARVE_INLINE const Plan* fresh_plan(std::uint64_t epoch) const noexcept {
        return plan_epoch_.load(std::memory_order_acquire) == epoch ? &plan_ : nullptr;
    }

    // Takes the host's mutex if the plan is out of date.
    [[nodiscard]] const Plan& current_plan();

    // For a system, which has the query to itself. The first takes no lock and may err towards
    // false.
    [[nodiscard]] bool surely_matches_nothing() const noexcept;
    void watch();
    void resume(std::size_t spec, Tick cursor);
    void drop_order() noexcept;

    // The rest need the host's mutex.

    [[nodiscard]] const Plan& refresh_plan();

    // The tables of the plan that `refresh_plan` just gave.
    [[nodiscard]] TableSource refresh_tables();

    // Starts a run that will consume changes. From here on, writes are newer than this run.
    void begin_tracking();
    void end_tracking(bool completed) noexcept;

    // By spec: when each tracked term last ran to its end, or zero.
    [[nodiscard]] std::span<const Tick> cursors() const noexcept { return cursors_; }

    // The stamp for a write through this query: one that its next run will not see, if possible.
    [[nodiscard]] Tick write_tick(const Component& component) const noexcept;

    QueryHost& host;
    StoredOrdering groups;
    StoredOrdering comparison;
    Vector<std::uint32_t> last_order;
    Listing listing;
    std::atomic<bool> by_depth{false};
    std::uint32_t running = 0;
    bool is_declared = false; // A system made it and has it alone, so its uses need no check.

private:
    struct Watch {
        Component* component = nullptr;
        Event event = changed_event;
        std::uint8_t spec = 0;
        Tick run_tick = 0; // Zero between runs.
    };

    void add_watches();

    Vector<TermSpec> specs_;
    std::size_t field_count_ = 0;
    Plan plan_;
    std::atomic<std::uint64_t> plan_epoch_{0};

    Vector<Table*> tables_;
    Vector<std::uint16_t> columns_;
    const Vector<Table*>* candidates_ = nullptr; // Null if the tables must be matched afresh.
    std::size_t candidates_seen_ = 0;
    std::uint64_t table_generation_ = 0;

    Vector<Tick> cursors_;
    Vector<Watch> watches_;
};

} // namespace varve::detail

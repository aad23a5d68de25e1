#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <varve/detail/walk.hpp>

#include "query/frozen.hpp"
#include "query/listing.hpp"
#include "query/plan.hpp"
#include "query/run_buffer.hpp"
#include "query/scanner.hpp"
#include "query/sorter.hpp"

namespace varve::detail {

class QueryState;
struct QueryHost;

// One iteration in progress. Walkers are pooled with their buffers, so a steady run allocates
// nothing.
class Walker : public Runs {
public:
    explicit Walker(QueryHost& world) noexcept;

    // These three need the host's mutex. `unbind` returns a query that must be disposed of.
    void bind(std::span<const TermSpec> terms);
    void bind(QueryState& query, const Window& window, bool consumes_changes);
    [[nodiscard]] QueryState* unbind() noexcept;

    // Once bound, a walker either starts delivering or counts.
    void start(Delivery delivery);
    [[nodiscard]] std::size_t count();

    // Or it steps through the groups, for other walkers to visit. False at the end.
    void start_groups();
    bool next_group(Window& rows, std::int64_t& key) noexcept;

    bool advance() noexcept;

    // Whether a field points into this table though no row of it need match.
    [[nodiscard]] bool borrows(const Table& table) const noexcept;

    // What it forbids. See the members of Walkers that have these names.
    [[nodiscard]] bool pins_row(Entity entity, Location home) const noexcept;
    [[nodiscard]] bool pins_value(const Component& component, Location at) const noexcept;
    [[nodiscard]] bool pins_absence(const Component& component, Entity entity,
                                    Location home) const noexcept;

    // Whether it may visit, or point into, any row of the table.
    [[nodiscard]] bool reaches(const Table& table) const noexcept;

    // For a Spread. A listed walker's runs lie one after another in arrays that stay.
    [[nodiscard]] bool is_listed() const noexcept { return listed_; }
    void leave_unfinished() noexcept { completed_ = false; }

    // Where the rows of each depth end. Empty unless it goes by depth.
    void find_levels(std::vector<std::uint32_t>& ends) const;

    // Stamps what was handed out of the current runs: `run` whole ones, and `rows` of the next.
    void stamp_written(std::uint32_t run, std::size_t rows) noexcept;

    QueryHost& host;
    Plan plan;
    Frozen frozen;
    std::uint64_t serial = 0; // Tells this iteration from all others in the world.
    // What the checks on structural changes last found out, at the cost of a pass over a table.
    mutable const Table* last_table = nullptr;
    mutable bool excludes_last_table = false;

    // A walker that stands for a SharedWorld's pins matches nothing, and holds these whole.
    std::span<const Table* const> pinned;

    Walker* next = nullptr; // In the list of open walkers, or of idle ones.

private:
    enum class Order : std::uint8_t { as_scanned, by_depth };

    void resolve_with_targets(const QueryState& query);
    [[nodiscard]] bool is_ordered() const noexcept;
    [[nodiscard]] bool needs_collecting() const noexcept;
    [[nodiscard]] bool writes_watched() const noexcept;
    void stamp_run(const Component& component, std::span<const Entity> run,
                   Tick tick) const noexcept;
    void find_matches();
    void find_depths();
    std::span<const Entity> collect();
    void start_listed();
    void fill_listing(Order order);

    Scanner scanner_;
    RunBuffer buffer_;
    Sorter sorter_;
    Vector<Entity> collected_;
    Vector<Entity> sources_;
    Vector<std::uint32_t> depths_; // Of `collected_`.
    Ancestry ancestry_;

    Listing listing_;
    std::size_t next_listed_ = 0;
    std::size_t listed_end_ = 0;
    bool by_depth_ = false;
    bool listed_ = false;          // The rows come from the listing.
    bool borrows_listing_ = false; // It is the query's.

    QueryState* query_ = nullptr;
    TableSource tables_;
    Window window_;
    Tick since_[max_plan_terms] = {};
    std::size_t next_group_ = 0;
    bool tracking_ = false;
    bool completed_ = false;
};

} // namespace varve::detail

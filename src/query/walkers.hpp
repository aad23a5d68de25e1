#pragma once

#include <cstdint>
#include <span>

#include <varve/detail/walk.hpp>

#include "storage/store.hpp"

namespace varve::detail {

class QueryState;
class Walker;
struct QueryHost;

// A world's open iterations, and what they forbid.
//
// An iteration costs its tables nothing: a structural change asks here whether any is open, and
// only then looks at what each one walks.
class Walkers {
public:
    explicit Walkers(QueryHost& host) noexcept : host_(host) {}
    Walkers(const Walkers&) = delete;
    Walkers& operator=(const Walkers&) = delete;
    ~Walkers() { release_idle(); }

    // These four are safe from any thread.
    Walker& open(std::span<const TermSpec> terms);
    Walker& open(QueryState& query, const Window& window, bool consumes_changes);
    Walker& find(std::uint64_t serial);
    void close(Walker& walker) noexcept;

    void release_idle() noexcept;

    // Swaps the list of open walkers for another. A SharedWorld's threads keep their own.
    Walker* exchange(Walker* first) noexcept { return std::exchange(open_, first); }

    [[nodiscard]] VARVE_INLINE bool any() const noexcept { return open_ != nullptr; }

    // Whether an iteration needs the entity to stay in its table row.
    [[nodiscard]] bool pin_row(Entity entity, Location home) const noexcept;

    // Whether one names the component and so may need the value in this row to stay.
    [[nodiscard]] bool pin_value(const Component& component, Location at) const noexcept;

    // Whether one is walking the entity and names this sparse component, which the entity lacks.
    [[nodiscard]] bool pin_absence(const Component& component, Entity entity,
                                   Location home) const noexcept;

    // Announce a legal change before it happens, so that iterations do not see it.
    VARVE_INLINE void before_append(const Table& table) {
        if (any()) [[unlikely]] {
            keep_size(table);
        }
    }

    VARVE_INLINE void before_toggle(const Component& component, Location at) {
        if (any()) [[unlikely]] {
            keep_disabled(component, at);
        }
    }

private:
    template <class Bind>
    Walker& open_with(Bind bind);

    void keep_size(const Table& table);
    void keep_disabled(const Component& component, Location at);

    QueryHost& host_;
    Walker* open_ = nullptr;
    Walker* idle_ = nullptr;
    std::uint64_t opened_ = 0;
};

} // namespace varve::detail

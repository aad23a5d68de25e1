#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/allocator.hpp"
#include "base/flat_map.hpp"
#include "storage/table.hpp"

namespace varve::detail {

// A world's archetype tables, and the edges between those that differ by one component.
class TableSet {
public:
    TableSet(Store& store, Account& account) noexcept;
    TableSet(const TableSet&) = delete;
    TableSet& operator=(const TableSet&) = delete;
    ~TableSet();

    [[nodiscard]] const Vector<Table*>& all() const noexcept { return all_; }

    // The tables that have held a row, in the order they first did. Queries follow this order.
    [[nodiscard]] const Vector<Table*>& ordered() const noexcept { return ordered_; }

    // Advances when tables are dropped or reordered.
    [[nodiscard]] std::uint64_t generation() const noexcept { return generation_; }

    // The table with exactly these components, which are sorted by id.
    Table& get(std::span<Component* const> components);

    // The ways out of `table` for an entity that gains a component it lacks, or loses one it has.
    VARVE_INLINE const Edge& gain(const Table& table, Component& component) {
        return follow(component.last_gain, table, component);
    }

    VARVE_INLINE const Edge& loss(const Table& table, Component& component) {
        return follow(component.last_loss, table, component);
    }

    void enter_order(Table& table) noexcept;
    void drop_empty() noexcept;

    // Makes these the tables that have held a row. All others must be empty.
    void reorder(std::span<Table* const> tables) noexcept;

private:
    // The factor is above the limit on component ids, so no two edges share a key.
    static std::uint64_t edge_key(const Table& table, const Component& component) noexcept {
        return (table.id + std::uint64_t{1}) * 0x1000193U + component.id;
    }

    VARVE_INLINE const Edge& follow(Edge& last, const Table& table, Component& component) {
        if (last.source != &table) [[unlikely]] {
            last = find_edge(table, component);
        }
        return last;
    }

    Edge find_edge(const Table& table, Component& component);
    Table& add_edge(const Table& table, Component& component);
    Table& create(std::span<Component* const> components, std::uint64_t hash);

    Store& store_;
    Account& account_;
    Vector<Table*> all_;
    Vector<Table*> ordered_;
    FlatMap<Table*> by_components_;
    FlatMap<Table*> edges_;
    Vector<Component*> scratch_;
    std::uint64_t generation_ = 1;
};

} // namespace varve::detail

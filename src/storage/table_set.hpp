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

    // Advances when tables are dropped.
    [[nodiscard]] std::uint64_t generation() const noexcept { return generation_; }

    // The table with exactly these components, which are sorted by id.
    Table& get(std::span<Component* const> components);

    // The table that has `component` if `table` lacks it, or lacks it if `table` has it.
    VARVE_INLINE Table& neighbour(Table& table, Component& component) {
        if (Table* const* found = edges_.find(edge_key(table, component))) [[likely]] {
            return **found;
        }
        return add_edge(table, component);
    }

    void enter_order(Table& table) noexcept;
    void drop_empty() noexcept;

private:
    // The factor is above the limit on component ids, so no two edges share a key.
    static std::uint64_t edge_key(const Table& table, const Component& component) noexcept {
        return (table.id + std::uint64_t{1}) * 0x1000193U + component.id;
    }

    Table& add_edge(Table& table, Component& component);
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

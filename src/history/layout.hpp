#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "base/flat_map.hpp"
#include "history/archive.hpp"
#include "storage/store.hpp"

namespace varve::detail {

// A snapshot's types, tables and pages, without their contents. Snapshots share one for as long as
// no page, table or type comes or goes.
//
// Pages keep their ids, so that records mean the same in a snapshot as in a world.
class Layout : public Node<Layout> {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    // Its index is the id that the component had.
    struct Type {
        TypeInfo info;                    // With the name that the world used.
        const TypeInfo* origin = nullptr; // Null if it was described at run time.
        ComponentId id;
        Storage storage = Storage::table;
        bool named = false;
        bool transient = false;
        bool toggled = false;
        std::uint32_t renames = 0;
        std::uint32_t set = none; // Its position among the sparse sets.
        OnInstantiate on_instantiate = OnInstantiate::copy;
        std::span<const std::uint32_t> entity_fields{}; // Offsets, sorted.
        RetainedSchema schema{};

        [[nodiscard]] ComponentInfo describe() const;
    };

    struct TableShape {
        std::span<const std::uint32_t> types; // Sorted.
        std::span<const std::uint32_t> pages;

        // The position of the type's strip among those of a page, or zero.
        [[nodiscard]] std::uint32_t strip_of(std::uint32_t type) const noexcept;
    };

    struct PageShape {
        const TableShape* table = nullptr; // Null if the id is not in use.
        std::uint32_t first_row = 0;
        std::uint32_t capacity = 0;
    };

    static Shared<Layout> capture(Archive& archive, const Store& store);

    explicit Layout(Account& account) noexcept;

    // Whether the types are still all there is to say about the store's, given that they once were.
    [[nodiscard]] bool has_types_of(const Store& store) const noexcept;

    // Each gives `none` for a type that it does not have. Throws for an id from another world.
    [[nodiscard]] std::uint32_t find(const TypeInfo& type) const;
    [[nodiscard]] std::uint32_t find(std::string_view name) const;
    [[nodiscard]] std::uint32_t find(ComponentId id) const;

    // Whether instances read their prefab's value of the type, which may be `none`.
    [[nodiscard]] bool is_shared(std::uint32_t type) const noexcept {
        return type != none && types[type].on_instantiate == OnInstantiate::share;
    }

    // The archetype tables in their order, and then the sparse sets.
    [[nodiscard]] std::span<const TableShape> tables() const noexcept {
        return std::span(shapes).first(table_count_);
    }

    [[nodiscard]] std::span<const TableShape> sets() const noexcept {
        return std::span(shapes).subspan(table_count_);
    }

    [[nodiscard]] std::size_t bytes() const noexcept;

    Vector<Type> types;
    Vector<TableShape> shapes;
    Vector<PageShape> pages; // By id.

private:
    void add_types(const Store& store);
    void add_shape(const Table& table) noexcept;

    std::size_t table_count_ = 0;
    Vector<char> names_;
    Vector<std::uint32_t> offsets_; // Behind the types' entity fields.
    Vector<std::uint32_t> numbers_; // Behind the spans of the shapes.
    FlatMap<std::uint32_t> by_type_;
    FlatMap<std::uint32_t> by_name_;
};

inline bool is_in_history(const Table& table) noexcept {
    return table.sparse ? !table.columns[0].component->transient : table.order != Table::unordered;
}

} // namespace varve::detail

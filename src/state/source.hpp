// What a StateReader reads, which is a world or a snapshot.
#pragma once

#include <memory>
#include <vector>

#include <varve/state.hpp>

#include "history/image.hpp"

namespace varve::detail {

struct StateAccess {
    static ValueType wrap(const TypeInfo& type) noexcept { return ValueType(type); }
    static const TypeInfo& unwrap(ValueType type) noexcept { return *type.type_; }
};

class StateSource {
public:
    // Up to a block of one strip: a table's entities, or else one of its columns.
    struct Block {
        Cells cells;
        std::uint32_t row = 0; // The one that was asked for.
        Word disabled = 0;     // For the block of that row.
    };

    struct Type {
        ComponentInfo info;
        const TypeInfo* origin = nullptr;
        bool named = false;
    };

    static std::unique_ptr<const StateSource> of(const World& world);
    static std::unique_ptr<const StateSource> of(const Snapshot& snapshot);

    StateSource(HierarchyView tree, NamesView name_view, RelationsView pairs) noexcept
        : hierarchy(tree), names(name_view), relations(pairs) {}
    StateSource(const StateSource&) = delete;
    StateSource& operator=(const StateSource&) = delete;
    virtual ~StateSource() = default;

    [[nodiscard]] virtual Record record(std::uint32_t slot) const noexcept = 0;
    [[nodiscard]] virtual std::vector<ComponentId> component_ids() const = 0;
    [[nodiscard]] virtual Type type(ComponentId id) const = 0;

    // Null if there is none.
    [[nodiscard]] virtual ComponentId find(const TypeInfo* type, std::string_view name) const = 0;

    // The row must exist.
    [[nodiscard]] virtual Block block(std::size_t table, std::size_t strip,
                                      std::uint32_t row) const noexcept = 0;

    // The page that has a row, and how many it has from there on. Only a snapshot gives one.
    [[nodiscard]] virtual std::pair<const PageImage*, std::size_t>
    page(std::size_t /*table*/, std::uint32_t /*row*/) const noexcept {
        return {};
    }

    // Empty if there is no such resource.
    template <class T>
    [[nodiscard]] const T* resource() const {
        const auto found = std::ranges::find(resources, ValueType::of<T>(), &StoredResource::type);
        return found != resources.end() ? static_cast<const T*>(found->value) : nullptr;
    }

    const HierarchyView hierarchy;
    const NamesView names;
    const RelationsView relations;
    const LinkSource* links = nullptr;
    std::vector<StoredTable> tables;
    std::vector<StoredResource> resources;
    std::size_t live = 0;
    std::size_t high_water = 0;
    std::size_t node_count = 0; // No link from these two on has children, or a name.
    std::size_t name_count = 0;
};

} // namespace varve::detail

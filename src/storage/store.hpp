#pragma once

#include <cstdint>
#include <memory_resource>

#include <varve/detail/lookup.hpp>
#include <varve/tracer.hpp>

#include "base/allocator.hpp"
#include "storage/entity_index.hpp"
#include "storage/ownership.hpp"
#include "storage/page_store.hpp"
#include "storage/registry.hpp"
#include "storage/table_set.hpp"

namespace varve::detail {

// All of a world's entities and component values. It knows nothing of queries or verbs.
struct Store : Lookup {
    explicit Store(std::pmr::memory_resource* memory) noexcept
        : allocator(memory),
          index(allocator, entities),
          pages(allocator, *this),
          registry(*this, allocator.bookkeeping),
          tables(*this, allocator.bookkeeping) {}

    [[nodiscard]] VARVE_INLINE bool changing() const noexcept { return phase != Phase::idle; }

    [[nodiscard]] VARVE_INLINE Row row_at(Location at) const noexcept {
        return {page_entries[at.page()].page, at.row()};
    }

    // While the slots are hidden, every inline lookup misses and comes to compiled code.
    void hide_type_slots() noexcept {
        static constexpr TypeSlot no_slot{};
        type_mask = 0;
        type_slots = &no_slot;
    }

    void show_type_slots() noexcept {
        type_slots = registry.types().slots();
        type_mask = registry.types().mask();
    }

    void drop_claim() noexcept {
        show_type_slots();
        ownership.leave_unclaimed();
    }

    // Where the entity's value of this component would be, given where the entity is.
    [[nodiscard]] VARVE_INLINE static Location location_for(const Component& component,
                                                            Entity entity, Location home) noexcept {
        return component.set != nullptr ? component.set->view.find(entity) : home;
    }

    // Calls `visit(Table&)` for each archetype table and each sparse component's table.
    template <class Visit>
    void for_each_table(Visit visit) const {
        for (Table* table : tables.all()) {
            visit(*table);
        }
        for (const Component* component : registry.sparse()) {
            visit(component->set->table);
        }
    }

    VARVE_INLINE void allow_disabling(Component& component) {
        if (!component.toggled) [[unlikely]] {
            add_marks(component);
            component.toggled = true;
            ++plan_epoch;
        }
    }

    void add_marks(Component& component);

    // Merges and frees the pages that recent changes left over. It moves rows.
    void tidy() noexcept;

    // The same for the tables that `accept(const Table&)` takes. Returns how many those were.
    template <class Accept>
    std::size_t tidy(Accept accept) noexcept {
        std::size_t count = 0;
        for (Table** place = &untidy; *place != nullptr;) {
            if (Table& table = **place; accept(table)) {
                *place = table.next_untidy_;
                table.untidy_ = false;
                table.tidy();
                ++count;
            } else {
                place = &table.next_untidy_;
            }
        }
        return count;
    }

    // Drops empty tables and frees all spare room.
    void shrink() noexcept;

    // Destroys every value, and leaves every entity dead. Nothing but destruction may follow.
    void destroy_values() noexcept;

    Allocator allocator;
    EntityIndex index;
    PageStore pages;
    Registry registry;
    TableSet tables;

    Tracer* tracer = nullptr;
    bool guarded = false; // See permit.hpp.

    Table* untidy = nullptr; // The first of a list.

    // Advances whenever a query's terms could resolve differently, or tables are dropped.
    std::uint64_t plan_epoch = 1;

    Ownership ownership{allocator.bookkeeping};
};

// As `Lookup::access`, but for any thread.
VARVE_INLINE const ComponentAccess& access_of(const Store& store, const TypeInfo& type) {
    const ComponentAccess* const component = store.registry.find(type);
    return component != nullptr ? *component : no_component;
}

// Throws the error for an id that is not alive.
[[noreturn]] VARVE_COLD void fail_dead(std::string_view verb, std::string_view object,
                                       Entity entity);

} // namespace varve::detail

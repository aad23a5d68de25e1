#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <varve/component.hpp>
#include <varve/detail/lookup.hpp>

#include "base/allocator.hpp"
#include "storage/box_pool.hpp"
#include "storage/page.hpp"
#include "storage/records.hpp"
#include "type/schemas.hpp"
#include "type/values.hpp"

namespace varve::detail {

class Relation;
struct Audience;
struct SparseSet;

// Where an entity goes from one table when it gains or loses a component.
struct Edge {
    const Table* source = nullptr;
    Table* target = nullptr;
    std::uint32_t column = 0; // The component's, in whichever of the two has it.
};

// One component type in one world.
//
// A cell is what a row holds of it: the value, a pointer to the value's box if the storage is
// stable, or nothing for a tag.
struct Component : ComponentAccess {
    Component(Account& account, const TypeInfo& description, std::string_view chosen_name)
        : type(description),
          name(chosen_name, &account),
          tables(&account),
          entries(&account),
          entity_fields(&account) {
        type.name = name;
        origin = description.module != nullptr ? &description : &type;
    }

    [[nodiscard]] ComponentInfo describe() const;

    [[nodiscard]] bool is_tag() const noexcept { return type.size == 0; }

    [[nodiscard]] bool needs_stamps(Event event) const noexcept {
        return watchers[event] != 0 || has_cursor[event];
    }

    void update_plain() noexcept {
        const bool bytes = !boxed && !marked && is_mere_bytes(type);
        plain = bytes && !observed;
        plain_but_observed = bytes && observed;
    }

    // Makes a value in a raw cell. It cannot fail for plain bytes, given a box in reserve.
    VARVE_INLINE void construct_cell(std::byte* cell, const Source& source, std::size_t index = 0) {
        if (boxed) [[unlikely]] {
            construct_box(cell, source, index);
        } else if (!is_tag()) {
            construct(type, cell, source, index);
        }
    }

    // Moves a value from elsewhere into a raw cell. A stable component needs a box in reserve.
    VARVE_INLINE void adopt_value(std::byte* cell, void* value) noexcept {
        if (boxed) [[unlikely]] {
            adopt_box(cell, value);
        } else {
            relocate(type, cell, value);
        }
    }

    // Replaces the value in a cell with one from elsewhere.
    void replace_value(std::byte* cell, void* value) noexcept;

    VARVE_INLINE void destroy_cell(std::byte* cell) noexcept {
        if (!drops_cells) [[unlikely]] {
            destroy_value(cell);
        }
    }

    // An immovable value is never made outside the pool, so "from elsewhere" means from a box.
    void construct_box(std::byte* cell, const Source& source, std::size_t index);
    void adopt_box(std::byte* cell, void* value) noexcept;
    void destroy_value(std::byte* cell) noexcept;

    std::uint32_t cell_size = 0;
    bool moves_as_bytes = true; // Of cells, so always for a stable component.
    bool drops_cells = true;    // A cell needs nothing done when its row goes.
    bool marked = false;        // Every segment has Marks.
    bool toggled = false;       // Some value has been disabled.
    bool stamped[event_count] = {};
    Storage storage = Storage::table;
    mutable std::uint64_t toggles = 0; // Counts the calls of `set_disabled`.
    SparseSet* set = nullptr;
    BoxPool* pool = nullptr;
    std::uint64_t* address_epoch = nullptr;
    Edge last_gain; // The edges that were last followed, which are likely to be the next.
    Edge last_loss;
    TypeInfo type;                    // With the name that this world uses.
    const TypeInfo* origin = nullptr; // The C++ type's own constant, or else `type`.

    // What a write is stamped with. Each run of a query that watches the component advances it.
    Tick clock = 1;
    Tick stamped_since[event_count] = {}; // The clock when the present stamps were made.
    std::uint32_t watchers[event_count] = {};
    bool has_cursor[event_count] = {}; // A system may come back for its changes.

    std::pmr::string name;
    std::uint32_t renames = 0;
    RetainedSchema schema;

    // The tables that have this component and have held a row, in that order. Its capacity covers
    // all `table_count` tables that have it.
    Vector<Table*> tables;
    std::size_t table_count = 0;

    Vector<DirectoryEntry> entries; // Behind `directory`.
    std::size_t listed_pages = 0;   // Whether or not they won their entry.
    std::size_t listed_rows = 0;    // Their capacities.

    ComponentId public_id;
    bool transient = false;
    bool named = false; // The user chose the name.
    bool is_prefab_tag = false;
    OnInstantiate on_instantiate = OnInstantiate::copy;
    Vector<std::uint32_t> entity_fields; // Offsets, sorted.

    // What higher layers keep for it, if anything.
    Relation* relation = nullptr;
    Audience* audience = nullptr;

    // Working space for the one structural change in progress.
    std::uint32_t arriving = 0;
    std::uint32_t change_index = 0;
};

// Gives `count` rows of a segment the state of a value that was just added.
void mark_added(const Component& component, Segment& segment, std::uint32_t row,
                std::uint32_t count) noexcept;

// Stamps rows, if the component is watched for this event.
void stamp(const Component& component, Event event, Segment& segment, std::uint32_t row,
           std::uint32_t count, Tick tick) noexcept;

void stamp_changed(const ComponentAccess& component, Segment& segment, std::uint32_t row) noexcept;

VARVE_INLINE void mark_written(const ComponentAccess& component, Segment& segment,
                               std::uint32_t row) noexcept {
    mark_block(segment.dirty, row);
    if (component.watched) [[unlikely]] {
        stamp_changed(component, segment, row);
    }
}

// Disabling needs `Store::allow_disabling` first.
VARVE_INLINE void set_disabled(const Component& component, Segment& segment, std::uint32_t row,
                               bool off) noexcept {
    if (component.toggled) {
        ++component.toggles;
        segment.marks->set_disabled(row, off);
        mark_block(segment.dirty, row);
    }
}

VARVE_INLINE bool is_disabled(const Component& component, const Segment& segment,
                              std::uint32_t row) noexcept {
    return component.toggled && segment.marks->is_disabled(row);
}

} // namespace varve::detail

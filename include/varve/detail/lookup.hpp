// The part of a world's storage that lookups by id read inline.
//
//   type -> ComponentAccess -> Record (page and row) -> DirectoryEntry (that page's column)
#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/detail/compiler.hpp>
#include <varve/detail/type_info.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

struct Marks;
struct Page;

// A page is 64 blocks of 64 rows, so its dirty blocks fit one word and so do a block's rows.
inline constexpr std::uint32_t block_rows = 64;
inline constexpr std::uint32_t page_rows = 4096;

// A page and a row in it. Page 0 does not exist and stands for nowhere.
struct Location {
    std::uint32_t bits = 0;

    [[nodiscard]] VARVE_INLINE std::uint32_t page() const noexcept { return bits / page_rows; }
    [[nodiscard]] VARVE_INLINE std::uint32_t row() const noexcept { return bits % page_rows; }
    VARVE_INLINE explicit operator bool() const noexcept { return bits != 0; }
};

struct Record {
    std::uint32_t generation = 0;
    Location location;
};

// Records by entity slot: the world's own, or those of one sparse component.
struct RecordView {
    Record* const* pages = nullptr;
    std::uint32_t page_count = 0;

    [[nodiscard]] VARVE_INLINE Record& operator[](std::uint32_t slot) const noexcept {
        return pages[slot / page_rows][slot % page_rows];
    }

    [[nodiscard]] VARVE_INLINE Location find(Entity entity) const noexcept {
        if (entity.index() / page_rows < page_count) [[likely]] {
            const Record& record = (*this)[entity.index()];
            if (record.generation == entity.generation()) [[likely]] {
                return record.location;
            }
        }
        return {};
    }

    VARVE_INLINE void prefetch(Entity entity) const noexcept {
        if (entity.index() / page_rows < page_count) [[likely]] {
            VARVE_PREFETCH(&(*this)[entity.index()]);
        }
    }
};

// One column of one page.
struct Segment {
    std::byte* data = nullptr;
    std::uint64_t dirty = 0; // Blocks whose values or enabled bits were written.
    Marks* marks = nullptr;  // Enabled bits and change stamps, for components that need them.
};

// A table's components as bits: exact for the first ids, and a bloom filter for the rest.
struct Signature {
    static constexpr std::uint32_t exact_ids = 256;
    static constexpr std::uint32_t word_count = exact_ids / 64 + 1;

    std::uint64_t words[word_count] = {};

    [[nodiscard]] VARVE_INLINE bool has_exact(std::uint32_t id) const noexcept {
        return (words[id / 64] >> (id % 64) & 1U) != 0;
    }
};

struct PageEntry {
    const Signature* signature = nullptr;
    Page* page = nullptr;
};

struct DirectoryEntry {
    // The page as in a Location, with the column's stride in place of the row.
    std::uint32_t key = ~std::uint32_t{0};
    std::uint32_t segment_distance = 0; // From the Segment up to `data`.
    std::byte* data = nullptr;
};

struct ComponentAccess {
    const RecordView* records = nullptr;
    // A direct-mapped cache of the component's pages. A miss falls back on the page's table.
    const DirectoryEntry* directory = nullptr;
    std::uint32_t directory_mask = 0;
    std::uint32_t id = 0;
    bool boxed = false;   // Cells hold pointers to the values.
    bool watched = false; // Writes must be stamped for a Changed query.
};

// One component's place in one row. `address` is null if the row has no such component.
struct Cell {
    std::byte* address = nullptr;
    Segment* segment = nullptr;
};

struct TypeSlot {
    const TypeInfo* type = nullptr;
    const ComponentAccess* component = nullptr;
};

VARVE_INLINE void* value_in(const ComponentAccess& component, std::byte* cell) noexcept {
    return component.boxed ? *reinterpret_cast<void**>(cell) : cell;
}

void stamp_changed(const ComponentAccess& component, Segment& segment, std::uint32_t row) noexcept;

VARVE_INLINE void mark_written(const ComponentAccess& component, Segment& segment,
                               std::uint32_t row) noexcept {
    segment.dirty |= std::uint64_t{1} << (row / block_rows);
    if (component.watched) [[unlikely]] {
        stamp_changed(component, segment, row);
    }
}

struct Lookup {
    const TypeSlot* type_slots = nullptr;
    std::uint64_t type_mask = 0;
    const PageEntry* page_entries = nullptr;
    RecordView entities;
    // Advances whenever a value can change its address while its record stays the same.
    std::uint64_t address_epoch = 1;

    // For a type that the world does not know, a component that no entity has.
    [[nodiscard]] VARVE_INLINE const ComponentAccess& access(const TypeInfo& type) const {
        const TypeSlot& slot = type_slots[type.hash & type_mask];
        if (slot.type == &type) [[likely]] {
            return *slot.component;
        }
        return search_access(type);
    }

    [[nodiscard]] VARVE_INLINE bool holds(const ComponentAccess& component,
                                          Location at) const noexcept {
        if (component.id < Signature::exact_ids) [[likely]] {
            return page_entries[at.page()].signature->has_exact(component.id);
        }
        return search_cell(component, at).address != nullptr;
    }

    [[nodiscard]] VARVE_INLINE static const DirectoryEntry&
    entry_for(const ComponentAccess& component, Location at) noexcept {
        return component.directory[at.page() & component.directory_mask];
    }

    [[nodiscard]] VARVE_INLINE static bool covers(const DirectoryEntry& entry,
                                                  Location at) noexcept {
        return (entry.key ^ at.bits) < page_rows;
    }

    [[nodiscard]] VARVE_INLINE static Cell cell_in(const DirectoryEntry& entry,
                                                   Location at) noexcept {
        const std::uint32_t offset = at.row() * (entry.key % page_rows);
        std::byte* const address = entry.data + offset;
        VARVE_ASSUME(address != nullptr);
        return {address, reinterpret_cast<Segment*>(entry.data - entry.segment_distance)};
    }

    [[nodiscard]] VARVE_INLINE Cell cell(const ComponentAccess& component,
                                         Location at) const noexcept {
        const DirectoryEntry& entry = entry_for(component, at);
        if (covers(entry, at)) [[likely]] {
            return cell_in(entry, at);
        }
        return search_cell(component, at);
    }

    [[nodiscard]] VARVE_INLINE bool has(const TypeInfo& type, Entity entity) const {
        const ComponentAccess& component = access(type);
        return holds(component, component.records->find(entity));
    }

    [[nodiscard]] VARVE_INLINE const void* read(const TypeInfo& type, Entity entity) const {
        return read(access(type), entity);
    }

    [[nodiscard]] VARVE_INLINE const void* read(const ComponentAccess& component,
                                                Entity entity) const noexcept {
        const Cell found = cell(component, component.records->find(entity));
        return found.address != nullptr ? value_in(component, found.address) : nullptr;
    }

    [[nodiscard]] VARVE_INLINE void* write(const TypeInfo& type, Entity entity) {
        return write(access(type), entity);
    }

    [[nodiscard]] VARVE_INLINE void* write(const ComponentAccess& component,
                                           Entity entity) noexcept {
        const Location at = component.records->find(entity);
        const Cell found = cell(component, at);
        if (found.address == nullptr) [[unlikely]] {
            return nullptr;
        }
        void* const value = value_in(component, found.address);
        mark_written(component, *found.segment, at.row());
        return value;
    }

    // Throws the error that says why `entity` has no `type` to `verb`.
    [[noreturn]] VARVE_COLD void fail_missing(const char* verb, const TypeInfo& type,
                                              Entity entity) const;

    [[nodiscard]] VARVE_PURE const ComponentAccess& search_access(const TypeInfo& type) const;
    [[nodiscard]] VARVE_PURE Cell search_cell(const ComponentAccess& component,
                                              Location at) const noexcept;
};

// As `fail_missing`, for a Ref, which may have no world.
[[noreturn]] VARVE_COLD void fail_ref(const Lookup* world, const TypeInfo& type, Entity entity);

} // namespace varve::detail

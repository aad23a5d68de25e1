// The part of a world's storage that lookups by id read inline.
//
//   type -> ComponentAccess -> Record (page and row) -> DirectoryEntry (that page's column)
#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/detail/compiler.hpp>
#include <varve/detail/type_info.hpp>
#include <varve/entity.hpp>

namespace varve {
class Commands;
}

namespace varve::detail {

struct Marks;
struct Page;

// A page is 64 blocks of 64 rows, so its dirty blocks fit one word and so do a block's rows.
inline constexpr std::uint32_t block_rows = 64;
inline constexpr std::uint32_t page_rows = 4096;

inline constexpr std::size_t cache_line = 64;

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

// One column of one page, in the form that takes the fewest steps to a cell.
struct DirectoryEntry {
    static constexpr std::uint32_t no_page = ~std::uint32_t{0};

    std::uint32_t page = no_page;
    std::uint32_t stride = 0;
    Segment* segment = nullptr;
    std::uintptr_t origin = 0; // Where the cell of Location 0 would be, were all in this column.
};

inline constexpr RecordView no_records{};
inline constexpr DirectoryEntry no_directory{};

// An observer's callback. See Hook.
struct Callee {
    void (*call)(void* closure, Entity entity, Entity target, const void* data,
                 Commands& commands) = nullptr;
    void* closure = nullptr;
};

struct ComponentAccess {
    const RecordView* records = &no_records;
    // A direct-mapped cache of the component's pages. A miss falls back on the page's table.
    const DirectoryEntry* directory = &no_directory;
    std::uint32_t directory_mask = 0;
    std::uint32_t id = 0;
    std::uint32_t has_bit = 0; // The id, or past the exact ids if a signature cannot answer `has`.
    bool plain = false; // Cells are the values, as mere bytes, with no marks and no observers.
    bool plain_but_observed = false;
    bool observed = false;
    bool sparse = false;  // It has records of its own.
    bool boxed = false;   // Cells hold pointers to the values.
    bool watched = false; // Writes must be stamped for a Changed query.
    Callee sole_on_set{}; // Null unless exactly one observer waits for a `set`.
};

// One component's place in one row. `address` is null if the row has no such component.
struct Cell {
    std::byte* address = nullptr;
    Segment* segment = nullptr;
};

// What lookups get for a type that the world does not know: a component that no entity has.
inline constexpr ComponentAccess no_component{};

struct TypeSlot {
    const TypeInfo* type = nullptr;
    const ComponentAccess* component = &no_component;
};

VARVE_INLINE void* value_in(const ComponentAccess& component, std::byte* cell) noexcept {
    return component.boxed ? *reinterpret_cast<void**>(cell) : cell;
}

// Most writes find their block dirty already. Skipping the store then matters, because one whose
// address is still waiting on a cache miss holds up the loads behind it.
VARVE_INLINE void mark_block(std::uint64_t& dirty, std::uint32_t row) noexcept {
    if ((dirty >> (row / block_rows % 64) & 1U) == 0) [[unlikely]] {
        dirty |= std::uint64_t{1} << (row / block_rows % 64);
    }
}

// How far a structural change has got, for the user code that it runs.
enum class Phase : std::uint8_t {
    idle,
    building, // Constructors and callbacks see a whole world, but must not start another change.
    moving,   // Moves and destructors must not run a query either.
};

struct Lookup {
    const TypeSlot* type_slots = nullptr;
    std::uint64_t type_mask = 0;
    const PageEntry* page_entries = nullptr;
    RecordView entities;
    // Advances whenever a value can change its address while its record stays the same.
    std::uint64_t address_epoch = 1;
    Phase phase = Phase::idle;

    [[nodiscard]] VARVE_INLINE const TypeSlot& slot_for(const TypeInfo& type) const noexcept {
        return type_slots[type.hash & type_mask];
    }

    [[nodiscard]] VARVE_INLINE const ComponentAccess& access(const TypeInfo& type) const {
        const TypeSlot& slot = slot_for(type);
        if (slot.type == &type) [[likely]] {
            return *slot.component;
        }
        const ComponentAccess* const found = search_access(type);
        if (found == nullptr) [[unlikely]] {
            fail_undeclared(type);
        }
        return *found;
    }

    // A store waits for every load on the way to its address, and some CPUs hold all later loads
    // back meanwhile. Branching lets the usual case start on the record without the component.
    [[nodiscard]] VARVE_INLINE Location locate(const ComponentAccess& component,
                                               Entity entity) const noexcept {
        if (component.sparse) [[unlikely]] {
            return component.records->find(entity);
        }
        return entities.find(entity);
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

    [[nodiscard]] VARVE_INLINE static Cell cell_in(const DirectoryEntry& entry,
                                                   Location at) noexcept {
        auto* const address =
            reinterpret_cast<std::byte*>(entry.origin + std::uintptr_t{at.bits} * entry.stride);
        VARVE_ASSUME(address != nullptr);
        return {address, entry.segment};
    }

    [[nodiscard]] VARVE_INLINE Cell cell(const ComponentAccess& component,
                                         Location at) const noexcept {
        const DirectoryEntry& entry = entry_for(component, at);
        if (entry.page == at.page()) [[likely]] {
            return cell_in(entry, at);
        }
        return search_cell(component, at);
    }

    [[nodiscard]] VARVE_INLINE bool owns(const TypeInfo& type, Entity entity) const {
        const ComponentAccess& component = access(type);
        return holds(component, component.records->find(entity));
    }

    [[nodiscard]] VARVE_INLINE bool has(const TypeInfo& type, Entity entity) const {
        const ComponentAccess& component = access(type);
        if (component.has_bit < Signature::exact_ids) [[likely]] {
            const Location at = component.records->find(entity);
            return page_entries[at.page()].signature->has_exact(component.has_bit);
        }
        return see(component, entity) != nullptr;
    }

    // With a verb, these two throw where they would give null.
    //
    // All that does not depend on the entity is loaded before the first test, and the search is
    // pure, so that a compiler can hoist those loads out of the caller's loop.
    [[nodiscard]] VARVE_INLINE const void* read(const TypeInfo& type, Entity entity,
                                                const char* verb = nullptr) const {
        const TypeSlot& slot = slot_for(type);
        const ComponentAccess& component = *slot.component;
        const DirectoryEntry* const directory = component.directory;
        const std::uint32_t mask = component.directory_mask;
        Record* const* const pages = component.records->pages;
        const std::uint32_t page_count = component.records->page_count;
        const bool boxed = component.boxed;
        const std::uint32_t direct = (slot.type == &type ? ~0U : 0U) & (boxed ? 0U : ~0U);
        if (entity.index() / page_rows < (page_count & direct)) [[likely]] {
            const Record& record = pages[entity.index() / page_rows][entity.index() % page_rows];
            const Location at = record.location;
            const DirectoryEntry& entry = directory[at.page() & mask];
            if (record.generation == entity.generation() && entry.page == at.page()) [[likely]] {
                return cell_in(entry, at).address;
            }
        }
        const void* const found = search_read(type, entity);
        if (found == this) [[unlikely]] {
            fail_undeclared(type);
        }
        return checked(found, verb, type, entity);
    }

    [[nodiscard]] VARVE_INLINE void* write(const TypeInfo& type, Entity entity,
                                           const char* verb = nullptr) {
        if (void* const value = try_write(type, entity)) [[likely]] {
            return value;
        }
        return checked(search_write(type, entity), verb, type, entity);
    }

    // These two give null wherever the write takes more than a dirty bit.
    [[nodiscard]] VARVE_INLINE void* try_assign(const TypeInfo& type,
                                                Entity entity) const noexcept {
        return slot_for(type).component->observed ? nullptr : try_write(type, entity);
    }

    [[nodiscard]] VARVE_INLINE void* try_write(const TypeInfo& type, Entity entity) const noexcept {
        const TypeSlot& slot = slot_for(type);
        const ComponentAccess& component = *slot.component;
        return slot.type == &type && !component.boxed && !component.watched
                   ? try_write(component, entity)
                   : nullptr;
    }

    // For a component that is neither boxed nor watched.
    [[nodiscard]] VARVE_INLINE void* try_write(const ComponentAccess& component,
                                               Entity entity) const noexcept {
        const Location at = locate(component, entity);
        if (const DirectoryEntry& entry = entry_for(component, at); entry.page == at.page())
            [[likely]] {
            const Cell found = cell_in(entry, at);
            VARVE_PREFETCH(found.address);
            mark_block(found.segment->dirty, at.row());
            return found.address;
        }
        return nullptr;
    }

    template <class Value>
    VARVE_INLINE Value* checked(Value* value, const char* verb, const TypeInfo& type,
                                Entity entity) const {
        if (value == nullptr && verb != nullptr) [[unlikely]] {
            fail_missing(verb, type, entity);
        }
        return value;
    }

    // Only `see` gives a value that the entity's prefab shares.
    [[nodiscard]] VARVE_PURE const void* see(const ComponentAccess& component,
                                             Entity entity) const noexcept;
    [[nodiscard]] const void* read(const ComponentAccess& component, Entity entity) const noexcept;
    [[nodiscard]] void* write(const ComponentAccess& component, Entity entity) noexcept;

    // Throws the error that says why `entity` has no `type` to `verb`.
    [[noreturn]] VARVE_COLD void fail_missing(const char* verb, const TypeInfo& type,
                                              Entity entity) const;

    // Clang takes a pure function for one that cannot throw, so `search_read` gives this object's
    // address, and `search_access` null, where the running system or this thread may not read.
    [[noreturn]] VARVE_COLD void fail_undeclared(const TypeInfo& type) const;

    [[nodiscard]] VARVE_COLD VARVE_PURE const ComponentAccess*
    search_access(const TypeInfo& type) const;
    [[nodiscard]] VARVE_COLD VARVE_PURE const void* search_read(const TypeInfo& type,
                                                                Entity entity) const;
    [[nodiscard]] void* search_write(const TypeInfo& type, Entity entity);
    [[nodiscard]] VARVE_PURE Cell search_cell(const ComponentAccess& component,
                                              Location at) const noexcept;
};

// As `fail_missing`, for a Ref, which may have no world.
[[noreturn]] VARVE_COLD void fail_ref(const Lookup* world, const TypeInfo& type, Entity entity);

} // namespace varve::detail

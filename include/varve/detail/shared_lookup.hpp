// The part of a SharedWorld that `alive`, `has` and `read` use, without a lock.
//
// Entity slots are dealt over stripes, each with a version that is odd while a change may touch one
// of its entities. A reader notes the version, and checks it again before it follows a pointer and
// before it answers. It also announces that version, so that the memory it may reach is not freed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <varve/detail/compiler.hpp>
#include <varve/detail/lookup.hpp>
#include <varve/detail/term_list.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

inline constexpr std::size_t cache_line = 64;

// A version, or zero between reads. Only its own thread writes it.
using Announcement = std::atomic<std::uint64_t>;

// The SharedWorld that this thread last read by id.
struct ReaderCache {
    std::uint64_t world = 0;
    Announcement* announcement = nullptr;
};

inline thread_local ReaderCache reader_cache;

// A load that a writer may overlap.
template <class T>
VARVE_INLINE T racy(const T& variable) noexcept {
    return *static_cast<const volatile T*>(&variable);
}

// Keeps earlier loads before later ones. ThreadSanitizer refuses fences, so it gets less.
VARVE_INLINE void order_loads() noexcept {
#ifdef VARVE_THREAD_SANITIZER
    std::atomic_signal_fence(std::memory_order_acquire);
#else
    std::atomic_thread_fence(std::memory_order_acquire);
#endif
}

// One try at a read.
class Glance {
public:
    VARVE_INLINE Glance(const std::atomic<std::uint64_t>& stripe,
                        Announcement& announcement) noexcept
        : stripe_(stripe),
          announcement_(announcement),
          version_(stripe.load(std::memory_order_acquire) & ~std::uint64_t{1}) {
        announcement.store(version_, std::memory_order_relaxed);
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    Glance(const Glance&) = delete;
    Glance& operator=(const Glance&) = delete;
    VARVE_INLINE ~Glance() { announcement_.store(0, std::memory_order_release); }

    // Whether all that was loaded so far is true.
    [[nodiscard]] VARVE_INLINE bool holds() const noexcept {
        order_loads();
        return stripe_.load(std::memory_order_relaxed) == version_;
    }

    // False if a change got in the way. `at` is not to be trusted until the glance holds again.
    [[nodiscard]] VARVE_INLINE bool find(const RecordView& records, Entity entity,
                                         Location& at) const noexcept {
        Record* const* const pages = racy(records.pages);
        const std::uint32_t page_count = racy(records.page_count);
        if (!holds()) [[unlikely]] {
            return false;
        }
        at = {};
        if (entity.index() / page_rows < page_count) [[likely]] {
            const Record& record =
                racy(pages[entity.index() / page_rows])[entity.index() % page_rows];
            if (racy(record.generation) == entity.generation()) [[likely]] {
                at = {racy(record.location.bits)};
            }
        }
        return true;
    }

private:
    const std::atomic<std::uint64_t>& stripe_;
    Announcement& announcement_;
    std::uint64_t version_;
};

struct SharedLookup {
    static constexpr std::size_t stripe_count = 64;
    static constexpr std::size_t known_type_count = 1024;

    // A component that suits the inline paths. An entry is written once, `type` last.
    struct KnownType {
        std::atomic<const TypeInfo*> type{nullptr};
        std::atomic<const ComponentAccess*> component{nullptr};
    };

#ifdef VARVE_THREAD_SANITIZER
    static constexpr bool reads_inline = false;
#else
    static constexpr bool reads_inline = true;
#endif

    [[nodiscard]] VARVE_INLINE const std::atomic<std::uint64_t>&
    stripe_of(Entity entity) const noexcept {
        return stripes[entity.index() % stripe_count];
    }

    [[nodiscard]] VARVE_INLINE bool is_ready(const KnownType& known,
                                             const TypeInfo& type) const noexcept {
        return reads_inline && reader_cache.world == serial &&
               known.type.load(std::memory_order_acquire) == &type;
    }

    [[nodiscard]] VARVE_INLINE bool alive(Entity entity) {
        if (reads_inline && reader_cache.world == serial) [[likely]] {
            const Glance glance(stripe_of(entity), *reader_cache.announcement);
            if (Location at; glance.find(lookup->entities, entity, at) && glance.holds())
                [[likely]] {
                return static_cast<bool>(at);
            }
        }
        return search(reader_cache, entity, nullptr, nullptr);
    }

    [[nodiscard]] VARVE_INLINE bool has(const TypeInfo& type, Entity entity) {
        if (const KnownType& known = known_types[type.hash % known_type_count];
            is_ready(known, type)) [[likely]] {
            const ComponentAccess& component = *known.component.load(std::memory_order_relaxed);
            const Glance glance(stripe_of(entity), *reader_cache.announcement);
            const PageEntry* const entries = racy(lookup->page_entries);
            if (Location at; glance.find(*component.records, entity, at) && glance.holds())
                [[likely]] {
                const bool found = racy(entries[at.page()].signature)->has_exact(component.id);
                if (glance.holds()) [[likely]] {
                    return found;
                }
            }
        }
        return search(reader_cache, entity, &type, nullptr);
    }

    // For plain data that is not a tag. False if `search` has to decide.
    template <std::size_t Size>
    [[nodiscard]] VARVE_INLINE bool try_copy(const TypeInfo& type, Entity entity,
                                             void* to) const noexcept {
        const KnownType& known = known_types[type.hash % known_type_count];
        if (!is_ready(known, type)) [[unlikely]] {
            return false;
        }
        const ComponentAccess& component = *known.component.load(std::memory_order_relaxed);
        const Glance glance(stripe_of(entity), *reader_cache.announcement);
        const DirectoryEntry* const directory = racy(component.directory);
        const std::uint32_t mask = racy(component.directory_mask);
        Location at;
        if (!glance.find(*component.records, entity, at)) [[unlikely]] {
            return false;
        }
        const DirectoryEntry& entry = directory[at.page() & mask];
        const std::uintptr_t cell =
            racy(entry.origin) + std::uintptr_t{at.bits} * racy(entry.stride);
        if (racy(entry.page) != at.page() || !glance.holds()) [[unlikely]] {
            return false;
        }
        std::memcpy(to, reinterpret_cast<const void*>(cell), Size);
        return glance.holds();
    }

    // Whether the entity has `type`, or is alive if that is null. With `to`, it copies the value's
    // bytes there. Each binary passes its own cache, which this fills.
    [[nodiscard]] bool search(ReaderCache& cache, Entity entity, const TypeInfo* type, void* to);

    // Copies a value of any type under the lock, by `copy(to, from)`. False if there is none.
    bool copy_locked(Entity entity, const TypeInfo& type, void* to,
                     void (*copy)(void* to, const void* from));

    // Throws if accesses are tracked and this one overlaps another thread's.
    void track_read(const TypeInfo& type);

    std::uint64_t serial = 0; // Tells it from every other SharedWorld, dead ones too.
    const Lookup* lookup = nullptr;
    bool tracks_access = false;
    alignas(cache_line) std::atomic<std::uint64_t> stripes[stripe_count] = {};
    KnownType known_types[known_type_count];
};

} // namespace varve::detail

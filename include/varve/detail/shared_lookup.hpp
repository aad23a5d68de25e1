// The part of a SharedWorld that `alive`, `has` and `read` use, without a lock.
//
// Entity slots are dealt over stripes, each with a version that is odd while a change may touch one
// of its entities. A reader notes the version, and checks it again before it follows a pointer
// that may be torn and before it answers. It announces itself first, so that the memory that it may
// reach is not freed.
#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <varve/detail/compiler.hpp>
#include <varve/detail/lookup.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

// A thread stores the first two. A reclaimer turns `yes` into `noticed`, to see when that read
// ends.
enum class Reading : std::uint32_t { no, yes, noticed };
using Announcement = std::atomic<Reading>;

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

// `RecordView::find`, beside a writer.
VARVE_INLINE Location find_racy(Record* const* pages, std::uint32_t count, Entity entity) noexcept {
    if (entity.index() / page_rows < count) [[likely]] {
        const Record& record = racy(pages[entity.index() / page_rows])[entity.index() % page_rows];
        if (racy(record.generation) == entity.generation()) [[likely]] {
            return {racy(record.location.bits)};
        }
    }
    return {};
}

// ThreadSanitizer refuses fences, so it gets less.
VARVE_INLINE void fence(std::memory_order order) noexcept {
#ifdef VARVE_THREAD_SANITIZER
    std::atomic_signal_fence(order);
#else
    std::atomic_thread_fence(order);
#endif
}

template <class T>
struct RawCopy {
    alignas(T) unsigned char bytes[sizeof(T)];
};

// One try at a read.
class Glance {
public:
    struct Announced {};

    VARVE_INLINE Glance(const std::atomic<std::uint64_t>& stripe,
                        Announcement& announcement) noexcept
        : Glance(stripe, announce(announcement), {}) {}

    VARVE_INLINE Glance(const std::atomic<std::uint64_t>& stripe, Announcement& announcement,
                        Announced /*tag*/) noexcept
        : stripe_(stripe),
          announcement_(announcement),
          version_(stripe.load(std::memory_order_acquire)) {}

    Glance(const Glance&) = delete;
    Glance& operator=(const Glance&) = delete;
    VARVE_INLINE ~Glance() { announcement_.store(Reading::no, std::memory_order_release); }

    VARVE_INLINE static Announcement& announce(Announcement& announcement) noexcept {
        announcement.store(Reading::yes, std::memory_order_relaxed);
        std::atomic_signal_fence(std::memory_order_seq_cst);
        return announcement;
    }

    // Nothing may be loaded unless it is.
    [[nodiscard]] VARVE_INLINE bool is_open() const noexcept { return (version_ & 1U) == 0; }

    // Whether all that was loaded so far is true.
    [[nodiscard]] VARVE_INLINE bool holds() const noexcept {
        fence(std::memory_order_acquire);
        return stripe_.load(std::memory_order_relaxed) == version_;
    }

private:
    const std::atomic<std::uint64_t>& stripe_;
    Announcement& announcement_;
    std::uint64_t version_;
};

// A copy of where one component's lookups start, which saves a reader several steps.
//
// While there are readers, arrays only grow. Each pointer is stored before its size and loaded
// after it, so the two are safe to use together without a check.
struct KnownType {
    [[nodiscard]] VARVE_INLINE Location find(Entity entity) const noexcept {
        const std::uint32_t count = page_count.load(std::memory_order_acquire);
        return find_racy(pages.load(std::memory_order_acquire), count, entity);
    }

    // False if the directory does not have it.
    [[nodiscard]] VARVE_INLINE bool find_cell(Entity entity, std::uintptr_t& cell) const noexcept {
        const Location at = find(entity);
        const std::uint32_t place = at.page() & directory_mask.load(std::memory_order_acquire);
        const DirectoryEntry& entry = directory.load(std::memory_order_acquire)[place];
        cell = racy(entry.origin) + std::uintptr_t{at.bits} * racy(entry.stride);
        return racy(entry.page) == at.page();
    }

    std::atomic<const TypeInfo*> type{nullptr}; // Stored once, after all the rest.
    std::atomic<Record* const*> pages{nullptr};
    std::atomic<const DirectoryEntry*> directory{nullptr};
    std::atomic<std::uint32_t> page_count{0};
    std::atomic<std::uint32_t> directory_mask{0};
    std::uint32_t signature_word = 0;
    std::uint64_t signature_bit = 0;
};

struct SharedLookup {
    static constexpr std::size_t stripe_count = 64;
    static constexpr std::size_t known_type_count = 512;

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
            if (const Glance glance(stripe_of(entity), *reader_cache.announcement);
                glance.is_open()) [[likely]] {
                if (const Location at = entities.find(entity); glance.holds()) [[likely]] {
                    return static_cast<bool>(at);
                }
            }
        }
        return search(entity, nullptr, nullptr);
    }

    [[nodiscard]] VARVE_INLINE bool has(const TypeInfo& type, Entity entity) {
        if (const KnownType& known = known_types[type.hash % known_type_count];
            is_ready(known, type)) [[likely]] {
            if (const Glance glance(stripe_of(entity), *reader_cache.announcement);
                glance.is_open()) [[likely]] {
                if (const Location at = known.find(entity); glance.holds()) [[likely]] {
                    const PageEntry& entry =
                        page_entries.load(std::memory_order_acquire)[at.page()];
                    const std::uint64_t word = racy(entry.signature)->words[known.signature_word];
                    if (glance.holds()) [[likely]] {
                        return (word & known.signature_bit) != 0;
                    }
                }
            }
        }
        return search(entity, &type, nullptr);
    }

    // For plain data that is not a tag.
    template <class T>
    [[nodiscard]] VARVE_INLINE std::optional<T> read(Entity entity) {
        const TypeInfo& type = component_type<T>();
        if (const KnownType& known = known_types[type.hash % known_type_count];
            is_ready(known, type)) [[likely]] {
            if (const Glance glance(stripe_of(entity), *reader_cache.announcement);
                glance.is_open()) [[likely]] {
                if (std::uintptr_t cell = 0; known.find_cell(entity, cell) && glance.holds())
                    [[likely]] {
                    T copy(static_cast<T&&>(*reinterpret_cast<T*>(cell))); // It copies bytes.
                    if (glance.holds()) [[likely]] {
                        return copy;
                    }
                }
            }
        }
        if (RawCopy<T> copy; search(entity, &type, &copy)) {
            return std::bit_cast<T>(copy);
        }
        return std::nullopt;
    }

    // Whether the entity has `type`, or is alive if that is null. With `to`, it copies the value's
    // bytes there. Each binary passes its own cache, to be filled.
    [[nodiscard]] bool search(Entity entity, const TypeInfo* type, void* to,
                              ReaderCache& cache = reader_cache);

    // Copies a value of any type under the lock, by `copy(to, from)`. False if there is none.
    bool copy_locked(Entity entity, const TypeInfo& type, void* to,
                     void (*copy)(void* to, const void* from));

    // Throws if accesses are tracked and this one overlaps another thread's.
    void track_read(const TypeInfo& type);

    std::uint64_t serial = 0; // Tells it from every other SharedWorld, dead ones too.
    bool tracks_access = false;
    std::atomic<const PageEntry*> page_entries{nullptr};
    KnownType entities; // Only its records are used.
    alignas(cache_line) std::atomic<std::uint64_t> stripes[stripe_count] = {};
    KnownType known_types[known_type_count];
};

} // namespace varve::detail

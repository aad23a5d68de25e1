// A world that many threads change at once, directly or in transactions.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <varve/detail/editor.hpp>
#include <varve/detail/shared_lookup.hpp>
#include <varve/detail/shared_walk.hpp>
#include <varve/history.hpp>
#include <varve/holds.hpp>
#include <varve/result.hpp>
#include <varve/transaction.hpp>
#include <varve/varve.hpp>

namespace varve {

struct SharedWorldOptions {
    /// As in `WorldOptions`.
    std::pmr::memory_resource* memory = nullptr;
    Loop loop = Loop::vector;
    /// Each iteration first compacts its own tables, and one other in rotation, if they need it.
    bool maintain_on_query = false;
    /// Throws `Errc::data_race` where a write to a type overlaps another thread's iteration, pin or
    /// claim of it. For development: it is ignored where `NDEBUG` is defined.
    bool track_access = false;
};

/// What one call of `maintain` did.
struct MaintenanceReport {
    std::size_t tables_compacted = 0;
    std::size_t bytes_freed = 0;
    bool work_left = false; ///< Something was in use, and waits for a later call.
};

/// The parent-child links of a `SharedWorld`. A view: pass it by value. Its members mean what they
/// do on `Hierarchy`.
class SharedHierarchy {
public:
    void attach(Entity child, Entity parent) { attach_batch({&child, 1}, parent); }
    bool detach(Entity child) { return detach_batch({&child, 1}) != 0; }
    void attach_batch(std::span<const Entity> children, Entity parent);
    std::size_t detach_batch(std::span<const Entity> children);

    [[nodiscard]] Entity parent(Entity child) const;
    [[nodiscard]] std::vector<Entity> children(Entity parent) const;

private:
    friend class SharedWorld;

    explicit SharedHierarchy(detail::SharedLookup& world) noexcept : world_(&world) {}

    detail::SharedLookup* world_;
};

/// A world whose every member is safe from any thread.
///
/// It has the verbs of `World`, with their meanings and return types: `spawn`, `destroy`, `set`,
/// `assign`, `add`, `emplace`, `remove`, `clear`, `enable`, `disable`, `enabled`, `owns` and the
/// batches, besides those below. Each is one step to other threads. Ids and order follow timing.
///
/// An iteration or a pin holds its tables. A call that would move held rows waits for other
/// threads' holds. It throws `Errc::iterating` for a hold of its own thread, and `Errc::deadlock`
/// if it would close a cycle of waiters.
///
/// A value that one thread reaches by reference while another writes it is the program's to guard,
/// with `access` for example.
class SharedWorld : public detail::EditorVerbs<SharedWorld> {
public:
    SharedWorld() : SharedWorld(SharedWorldOptions{}) {}
    VARVE_INLINE explicit SharedWorld(const SharedWorldOptions& options)
        : state_(create(options, can_track && options.track_access)) {}
    SharedWorld(const SharedWorld&) = delete;
    SharedWorld& operator=(const SharedWorld&) = delete;

    /// No thread may be using it, and no hold may be left. Transactions and `Commands` may.
    ~SharedWorld();

    // These three take no lock, unless changes keep disturbing the entity.

    [[nodiscard]] VARVE_INLINE bool alive(Entity entity) const { return state_->alive(entity); }

    template <class T>
    [[nodiscard]] VARVE_INLINE bool has(Entity entity) const {
        return state_->has(detail::component_type<T>(), entity);
    }

    /// A copy of the whole value, or nothing. Only for plain data is it made without the lock.
    template <class T>
    [[nodiscard]] VARVE_INLINE std::optional<T> read(Entity entity) const {
        const detail::TypeInfo& type = detail::component_type<T>();
        if (can_track && state_->tracks_access) {
            state_->track_read(type);
        }
        if constexpr (detail::is_tag<T>) {
            return has<T>(entity) ? std::optional<T>(std::in_place) : std::nullopt;
        } else if constexpr (detail::is_plain<T>) {
            return state_->read<T>(entity);
        } else {
            static_assert(copyable<T>, "this component cannot be copied: use pin");
            std::optional<T> copy;
            state_->copy_locked(entity, type, &copy, [](void* to, const void* from) {
                static_cast<std::optional<T>*>(to)->emplace(*static_cast<const T*>(from));
            });
            return copy;
        }
    }

    [[nodiscard]] bool has(Entity entity, ComponentId id) const;
    [[nodiscard]] std::size_t size() const;

    /// Null if the entity is dead or has no `T`.
    template <class T>
    Pin<T> pin(Entity entity) const {
        Pin<T> pin;
        pin.value_ = static_cast<const T*>(
            detail::pin_value(*state_, entity, detail::component_type<T>(), pin.ticket_));
        return pin;
    }

    /// Takes `Read<T>` and `Write<T>` claims all at once, waiting for those that conflict. A thread
    /// may claim again what it has, but to write what it only reads throws `Errc::deadlock`.
    template <class... Uses>
    Claim<Uses...> access() {
        static_assert(sizeof...(Uses) != 0, "access needs at least one Read<T> or Write<T>");
        static constexpr detail::TypeUse uses[] = {
            {&detail::component_type<typename Uses::Type>(), Uses::writes}...};
        static constexpr detail::ClaimList list(uses);
        return Claim<Uses...>(detail::claim_types(*state_, list));
    }

    /// As `World::each`. It visits the rows that matched when it began.
    template <class... Filters, class F>
    void each(F&& callback) {
        detail::shared_each<SharedWorld, Filters...>(*state_, detail::terms_of_callback<F>(),
                                                     callback);
    }

    template <class... Filters, class F>
    void each(F&& callback) const {
        detail::shared_each<const SharedWorld, Filters...>(*state_, detail::terms_of_callback<F>(),
                                                           callback);
    }

    template <class... Terms>
    [[nodiscard]] std::size_t count() const {
        return detail::count_shared(*state_, detail::uncached_terms<Terms...>());
    }

    [[nodiscard]] SharedHierarchy hierarchy() noexcept { return SharedHierarchy(*state_); }

    template <class T>
    ComponentId component() {
        return register_type(detail::component_type<T>(), nullptr);
    }

    template <class T>
    ComponentId component(const ComponentOptions& options) {
        return register_type(detail::component_type<T>(), &options);
    }

    ComponentId component(const ComponentInfo& info);

    /// Waits for every other thread's holds, and throws if this one has any but an `Exclusive`.
    /// Other threads' calls then wait, while open transactions and snapshots go on reading. Error
    /// messages call the thread by `name` from here on.
    Exclusive exclusive(std::string_view name = {});

    /// Takes a snapshot first if there were direct writes since the last, and so waits and throws
    /// as `snapshot` does.
    Transaction begin();

    /// Runs `work(Transaction&)` in a new transaction and commits it, again after each conflict.
    /// Gives the last conflict if the attempts run out. `work` must not commit. It may roll back,
    /// which is a success.
    template <class F>
    Result<void> transact(F work, unsigned attempts = 1000) {
        for (unsigned attempt = 1;; ++attempt) {
            Transaction transaction = begin();
            transaction.is_lent_ = true;
            work(transaction);
            transaction.is_lent_ = false;
            Result<void> done = transaction.active() ? transaction.commit() : Result<void>();
            if (done || attempt >= attempts) {
                return done;
            }
            back_off(attempt);
        }
    }

    /// Frees the memory that no reader can still reach, and compacts the tables that nobody holds.
    /// It never waits, and is safe inside an iteration.
    MaintenanceReport maintain() noexcept;

    /// `World::shrink`, which compacts everything. It waits and throws as `exclusive` does.
    void shrink();

    [[nodiscard]] MemoryReport memory() const;

    /// What error messages call this thread.
    void name_thread(std::string_view name);

private:
    friend class Commands;
    friend class detail::EditorVerbs<SharedWorld>;
    friend Snapshot snapshot(const SharedWorld& world);

#ifdef NDEBUG
    static constexpr bool can_track = false;
#else
    static constexpr bool can_track = true;
#endif

    static detail::SharedLookup* create(const SharedWorldOptions& options, bool tracks_access);
    static void back_off(unsigned attempt) noexcept;

    [[nodiscard]] detail::Editor& editor() const noexcept;
    ComponentId register_type(const detail::TypeInfo& type, const ComponentOptions* options);

    detail::SharedLookup* state_;
};

/// The world between two changes. It waits for other threads' iterations that write and for their
/// `get_mut`s under a claim, and throws for its own thread's.
[[nodiscard]] Snapshot snapshot(const SharedWorld& world);

} // namespace varve

#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include <varve/detail/callback.hpp>
#include <varve/detail/editor.hpp>
#include <varve/detail/loop.hpp>
#include <varve/detail/tether.hpp>
#include <varve/handle.hpp>
#include <varve/hierarchy.hpp>
#include <varve/result.hpp>

namespace varve {

class SharedWorld;

namespace detail {
class Draft;
}

/// The parent-child links as one transaction sees them. Its members mean what they do on
/// `Hierarchy`. It must not outlive the `Transaction` object, and once that has ended it is empty.
class TransactionHierarchy : public HierarchyView {
public:
    void attach(Entity child, Entity parent) { attach_batch({&child, 1}, parent); }
    bool detach(Entity child) { return detach_batch({&child, 1}) != 0; }
    void attach_batch(std::span<const Entity> children, Entity parent);
    std::size_t detach_batch(std::span<const Entity> children);

private:
    friend class Transaction;

    explicit TransactionHierarchy(detail::Draft& draft) noexcept;

    detail::Draft* draft_;
};

/// A private view of a `SharedWorld` as it was at `begin`, and changes to make to it in one step.
///
/// It has the verbs of `World`, with their meanings and return types: `spawn`, `destroy`, `set`,
/// `assign`, `add`, `emplace`, `remove`, `clear`, `enable`, `disable`, `enabled`, `owns` and the
/// batches, besides those below. It sees its own writes, and nobody else does before `commit`.
/// Reading never waits, and makes nobody wait.
///
/// One thread uses it at a time. Unless it is committed, it rolls back. Once it has ended, or its
/// world is gone, every verb throws. A reference that it gives stays valid until then.
///
/// Its components must be copyable and not transient, as it reads from a snapshot.
class [[nodiscard]] Transaction : public detail::EditorVerbs<Transaction> {
public:
    Transaction(Transaction&&) noexcept = default;
    Transaction& operator=(Transaction&&) noexcept = default;
    ~Transaction() = default;

    [[nodiscard]] bool alive(Entity entity) const;
    [[nodiscard]] std::size_t size() const;

    [[nodiscard]] BasicHandle<Transaction> operator[](Entity entity) noexcept {
        return {*this, entity};
    }

    /// Those that it owns. Empty for a dead entity. It waits as a spawn does if one of them is of a
    /// type that the world first used lately.
    [[nodiscard]] std::vector<ComponentValue> components(Entity entity) const;

    template <class T>
    [[nodiscard]] bool has(Entity entity) const {
        return try_get<T>(entity) != nullptr;
    }

    template <class T>
    [[nodiscard]] const T* try_get(Entity entity) const {
        return static_cast<const T*>(read(entity, detail::component_type<T>(), nullptr));
    }

    template <class T>
    [[nodiscard]] const T& get(Entity entity) const {
        return *static_cast<const T*>(read(entity, detail::component_type<T>(), "get"));
    }

    /// Both count as a write, whether or not the value is then changed.
    template <class T>
    T* try_get_mut(Entity entity) {
        return static_cast<T*>(write(entity, detail::component_type<T>(), nullptr));
    }

    template <class T>
    T& get_mut(Entity entity) {
        return *static_cast<T*>(write(entity, detail::component_type<T>(), "get"));
    }

    [[nodiscard]] bool has(Entity entity, ComponentId id) const;
    [[nodiscard]] const void* try_get(Entity entity, ComponentId id) const;
    [[nodiscard]] const void* get(Entity entity, ComponentId id) const;
    void* try_get_mut(Entity entity, ComponentId id);
    void* get_mut(Entity entity, ComponentId id);

    /// Visits the matches in no set order. A `T&` counts as a write to each of them.
    ///
    /// The callback may use any verb but `commit` and `rollback`. It is not called for an entity
    /// that it has spawned, or that no longer matches by its turn.
    template <class... Filters, class F>
    void each(F&& callback) {
        each_of<Transaction, Filters...>(detail::terms_of_callback<F>(), callback);
    }

    template <class... Filters, class F>
    void each(F&& callback) const {
        each_of<const Transaction, Filters...>(detail::terms_of_callback<F>(), callback);
    }

    template <class... Terms>
    [[nodiscard]] std::size_t count() const {
        return scan(detail::uncached_terms<Terms...>(), nullptr, nullptr);
    }

    [[nodiscard]] TransactionHierarchy hierarchy();
    [[nodiscard]] HierarchyView hierarchy() const;

    /// Makes all of its changes or none, and ends it either way. Observers then run.
    ///
    /// Fails with `Errc::conflict` if, since `begin`, a component or link that it wrote was changed
    /// or destroyed, or an entity that it destroyed was changed in any way. It waits, and can
    /// throw, as a direct change does. If an observer throws, the changes have been made.
    Result<void> commit();

    /// Does nothing if it has ended.
    void rollback();

    /// False once it has ended.
    [[nodiscard]] bool active() const noexcept;

private:
    friend class SharedWorld;
    friend class detail::EditorVerbs<Transaction>;

    using Visit = void (*)(void* callback, const detail::Runs& runs);

    explicit Transaction(detail::Tethered& draft) noexcept : draft_(draft) {}

    template <class Self, class... Filters, class... Terms, class F>
    void each_of(detail::List<Terms...> terms, F& callback) const {
        F* target = &callback;
        scan(detail::terms_of_each<Self, Filters...>(terms), static_cast<void*>(&target),
             [](void* erased, const detail::Runs& runs) {
                 detail::RowLoop<F, detail::FieldsOf<Terms...>>::template visit<true>(
                     **static_cast<F**>(erased), runs);
             });
    }

    // Returns the number of matches. `visit` may be null.
    std::size_t scan(std::span<const detail::TermSpec> terms, void* callback, Visit visit) const;

    // With a verb, these two throw where they would give null.
    const void* read(Entity entity, const detail::TypeInfo& type, const char* verb) const;
    void* write(Entity entity, const detail::TypeInfo& type, const char* verb);

    // Both throw once it has ended.
    [[nodiscard]] detail::Draft& draft() const;
    [[nodiscard]] detail::Editor& editor() const;

    detail::Tether draft_;
    bool is_lent_ = false; // To the work of `transact`.
};

} // namespace varve

#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <varve/detail/iterator.hpp>
#include <varve/detail/loop.hpp>
#include <varve/detail/term_list.hpp>
#include <varve/detail/walk.hpp>
#include <varve/entity.hpp>
#include <varve/terms.hpp>

namespace varve {

class World;

/// A cached query, made by `World::query`. Keep it: it matches each table only once.
///
/// An iteration visits the entities that matched when it began, in an order that depends only on
/// the world's history. Meanwhile, a change that would move or destroy those rows throws.
///
/// Copies share the cache, the ordering and what `Changed` has seen. A query may outlive its
/// world; using it then throws.
template <class... Terms>
class Query {
    using Fields = detail::FieldsOf<Terms...>;

public:
    /// A query without a world, to be assigned later.
    Query() noexcept = default;

    /// Calls `callback([Entity,] data...)` for each match. Every non-const term is marked changed.
    template <class F>
    void each(F&& callback) const {
        using Loop = detail::RowLoop<std::remove_reference_t<F>, Fields>;
        detail::run_loop<Loop>(core_.open(detail::Delivery::fastest), callback);
    }

    /// Calls `callback([span<const Entity>,] span<data>...)` for each run of contiguous rows,
    /// however short the storage makes it. An absent `Optional` gives an empty span.
    template <class F>
    void each_span(F&& callback) const {
        using Loop = detail::SpanLoop<std::remove_reference_t<F>, Fields>;
        detail::run_loop<Loop>(core_.open(detail::Delivery::longest_runs), callback);
    }

    /// Starts an iteration that yields tuples of the entity and its data. It lasts until the
    /// iterator reaches the end or is destroyed, which must be before the world is.
    [[nodiscard]] VARVE_INLINE auto begin() const {
        detail::QueryIterator<Fields> iterator(core_.open(detail::Delivery::no_strides));
        iterator.next_run();
        return iterator;
    }

    [[nodiscard]] detail::QueryEnd end() const noexcept { return {}; }

    /// How many entities `each` would visit now. It marks nothing and consumes no changes.
    [[nodiscard]] std::size_t count() const { return core_.count(); }

    /// Whether the entity matches. Lookups by id ignore slices, groups and `related_to`, and take
    /// `Changed<T>` and `Added<T>` as `With<T>`.
    [[nodiscard]] bool contains(Entity entity) const { return core_.contains(entity); }

    /// Null unless the entity matches and has `T` enabled. `T` must be a data term.
    template <class T>
    [[nodiscard]] const T* try_get(Entity entity) const {
        return static_cast<const T*>(
            core_.find_field<Use::read>(readable<T>(), entity, detail::field_index<T>(Fields{})));
    }

    /// Throws where `try_get` gives null.
    template <class T>
    [[nodiscard]] const T& get(Entity entity) const {
        const T* const found = try_get<T>(entity);
        return *static_cast<const T*>(
            found != nullptr ? found : core_.get(readable<T>(), entity, Use::read));
    }

    /// Marks the value changed. `T` must be a non-const data term.
    template <class T>
    [[nodiscard]] T* try_get_mut(Entity entity) const {
        return static_cast<T*>(
            core_.find_field<Use::write>(writable<T>(), entity, detail::field_index<T>(Fields{})));
    }

    template <class T>
    [[nodiscard]] T& get_mut(Entity entity) const {
        T* const found = try_get_mut<T>(entity);
        return *static_cast<T*>(found != nullptr ? found
                                                 : core_.get(writable<T>(), entity, Use::write));
    }

    /// The matches from position `first` on, `count` at most. Disjoint slices of one query may run
    /// on different threads at once. Each finds its rows anew and consumes no changes, so slices of
    /// a sorted query must leave the sort key alone.
    [[nodiscard]] Query slice(std::size_t first, std::size_t count) const {
        return Query(core_.slice(first, count));
    }

    /// From now on, visits matches in the order of `less(const T&, const T&)`, with ties in the
    /// usual order. No row moves: each run sorts, in linear time if the last order still holds.
    template <class T, class Less>
    Query sort_by(Less less) {
        core_.order(detail::sorting<T>(ordering_term<T>(), less));
        return *this;
    }

    /// Sorts by `T`'s own `<`.
    template <class T>
    Query sort_by() {
        return sort_by<T>([](const T& left, const T& right) { return left < right; });
    }

    /// From now on, visits matches group by group, by rising `key(const T&)`, an integer or enum.
    /// `sort_by` orders the rows within a group.
    template <class T, class Key>
    Query group_by(Key key) {
        core_.order(detail::grouping<T>(ordering_term<T>(), key));
        return *this;
    }

    /// From now on, visits matches by rising depth in the hierarchy, as if grouped by that. No row
    /// moves, and the order is kept until rows or links change. Throws after `group_by`.
    Query parents_first() const {
        core_.order_by_depth();
        return *this;
    }

    /// The matches that have `target` in the relation `R`, in the order of `sources`. It costs only
    /// what those cost, and consumes no changes.
    template <class R>
    [[nodiscard]] Query related_to(Entity target) const {
        return Query(core_.related_to(detail::component_type<R>(), target));
    }

    /// Calls `callback(std::int64_t key, const Query& rows)` for each group, after one sort. `rows`
    /// works only during the call. Throws without `group_by` or `parents_first`.
    template <class F>
    void each_group(F&& callback) const {
        core_.each_group(
            [&](std::int64_t key, const detail::QueryCore& rows) { callback(key, Query(rows)); });
    }

    /// The matches in one group. Each run of it looks at every match, and consumes no changes.
    template <class Key>
        requires std::is_integral_v<Key> || std::is_enum_v<Key>
    [[nodiscard]] Query group(Key key) const {
        return Query(core_.group(static_cast<std::int64_t>(key)));
    }

private:
    friend class World;
    friend struct detail::QueryAccess;

    explicit Query(detail::QueryCore core) noexcept : core_(std::move(core)) {}

    template <class T>
    static const detail::TypeInfo& readable() noexcept {
        static_assert(detail::reads<T, Fields>, "the component is not a data term of this query");
        return detail::component_type<T>();
    }

    template <class T>
    static const detail::TypeInfo& writable() noexcept {
        static_assert(detail::writes<T, Fields> && !std::is_const_v<T>,
                      "the component is not a non-const data term of this query");
        return detail::component_type<T>();
    }

    template <class T>
    static const detail::TypeInfo& ordering_term() noexcept {
        static_assert(detail::always_reads<std::remove_const_t<T>, Fields>,
                      "a query sorts and groups only by a data term that is not optional");
        return detail::component_type<T>();
    }

    detail::QueryCore core_;
};

} // namespace varve

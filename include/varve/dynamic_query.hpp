#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <varve/component.hpp>
#include <varve/detail/walk.hpp>
#include <varve/entity.hpp>
#include <varve/terms.hpp>

namespace varve {

class World;

/// A cached query whose terms are chosen at run time. It follows every rule of `Query`.
///
/// Callbacks get one pointer for each data term, in order, and null for an absent optional one.
/// A write through the pointer of a read term is not tracked.
class DynamicQuery {
public:
    DynamicQuery() noexcept = default;

    /// Calls `callback(Entity, std::span<void* const> values)` for each match.
    template <class F>
    void each(F&& callback) const {
        visit(detail::Delivery::single_rows,
              [&](std::span<const Entity> entities, std::span<void* const> values) {
                  callback(entities.front(), values);
              });
    }

    /// Calls `callback(std::span<const Entity>, std::span<void* const> columns)` for each run of
    /// contiguous rows. Each column is an array as long as the span of entities.
    template <class F>
    void each_span(F&& callback) const {
        visit(detail::Delivery::longest_runs, callback);
    }

    [[nodiscard]] std::size_t count() const { return core_.count(); }
    [[nodiscard]] bool contains(Entity entity) const { return core_.contains(entity); }

    /// These four throw if `id` is not a data term, or not a written one for the last two.
    [[nodiscard]] const void* try_get(Entity entity, ComponentId id) const {
        return core_.find(core_.type_of(id), entity, Use::read);
    }

    [[nodiscard]] const void* get(Entity entity, ComponentId id) const {
        return core_.get(core_.type_of(id), entity, Use::read);
    }

    [[nodiscard]] void* try_get_mut(Entity entity, ComponentId id) const {
        return core_.find(core_.type_of(id), entity, Use::write);
    }

    [[nodiscard]] void* get_mut(Entity entity, ComponentId id) const {
        return core_.get(core_.type_of(id), entity, Use::write);
    }

    [[nodiscard]] DynamicQuery slice(std::size_t first, std::size_t count) const {
        return DynamicQuery(core_.slice(first, count));
    }

    /// Sorts by `less(const void*, const void*)`. Throws unless `id` is a read or write term.
    template <class Less>
    DynamicQuery sort_by(ComponentId id, Less less) {
        core_.order(detail::sorting<void>(core_.type_of(id), less));
        return *this;
    }

    /// Groups by `key(const void*)`. Throws unless `id` is a read or write term.
    template <class Key>
    DynamicQuery group_by(ComponentId id, Key key) {
        core_.order(detail::grouping<void>(core_.type_of(id), key));
        return *this;
    }

    DynamicQuery parents_first() const {
        core_.order_by_depth();
        return *this;
    }

    [[nodiscard]] DynamicQuery related_to(ComponentId relation, Entity target) const {
        return DynamicQuery(core_.related_to(core_.type_of(relation), target));
    }

    template <class F>
    void each_group(F&& callback) const {
        core_.each_group([&](std::int64_t key, const detail::QueryCore& rows) {
            callback(key, DynamicQuery(rows));
        });
    }

    [[nodiscard]] DynamicQuery group(std::int64_t key) const {
        return DynamicQuery(core_.group(key));
    }

private:
    friend class World;
    friend struct detail::QueryAccess;

    explicit DynamicQuery(detail::QueryCore core) noexcept : core_(std::move(core)) {}

    template <class F>
    void visit(detail::Delivery delivery, F&& callback) const {
        const std::size_t fields = core_.field_count();
        detail::Runs& runs = core_.open(delivery);
        detail::Walk walk(runs);
        while (walk.next()) {
            const detail::Runs local = runs;
            for (std::size_t run = 0; run < local.size; ++run) {
                detail::prefetch_ahead(local, run, fields);
                const std::size_t count = local.single_rows ? 1 : local.counts[run];
                callback(std::span<const Entity>(local.entities[run], count),
                         std::span<void* const>(local.columns + run * fields, fields));
            }
        }
    }

    detail::QueryCore core_;
};

} // namespace varve

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <varve/component.hpp>
#include <varve/detail/hook.hpp>
#include <varve/detail/source.hpp>
#include <varve/detail/verbs.hpp>
#include <varve/entity.hpp>
#include <varve/entity_range.hpp>
#include <varve/observer.hpp>

namespace varve {

class Snapshot;
class World;

namespace detail {
struct WorldAccess;
}

/// What destroying a pair's target does. Destroying its source always just removes the pair.
enum class OnTargetDestroyed : std::uint8_t {
    remove,  ///< The pair goes.
    cascade, ///< The source is destroyed too.
    refuse,  ///< The call throws, unless it destroys the source too.
};

struct RelationOptions {
    /// A source has one target at most, and a new pair replaces the old one.
    bool exclusive = false;
    /// (a, b) and (b, a) are one pair with one value, so each end is a source and a target.
    bool symmetric = false;
    /// `has`, and queries for one target, follow chains of pairs.
    bool transitive = false;
    OnTargetDestroyed on_target_destroyed = OnTargetDestroyed::remove;

    bool operator==(const RelationOptions&) const = default;
};

/// The pairs of a world or a snapshot, to read. A view: pass it by value.
///
/// A relation is a component type, named as `R` or by id, and a pair holds one value of it. Asking
/// accepts any entity. Finding one pair takes constant time in a world; a snapshot searches the
/// pairs of whichever end has fewer.
class RelationsView {
public:
    /// For a transitive relation, whether a chain of pairs leads from `source` to `target`.
    template <class R>
    [[nodiscard]] bool has(Entity source, Entity target) const {
        return leads(pairs<R>(), source, target);
    }

    /// Whether this very pair exists.
    template <class R>
    [[nodiscard]] bool has_direct(Entity source, Entity target) const {
        return try_get<R>(source, target) != nullptr;
    }

    /// Valid until a pair of this relation is added or removed.
    template <class R>
    [[nodiscard]] const R* try_get(Entity source, Entity target) const {
        return static_cast<const R*>(value(pairs<R>(), source, target));
    }

    /// Throws if there is no such pair.
    template <class R>
    [[nodiscard]] const R& get(Entity source, Entity target) const {
        return *static_cast<const R*>(
            required(try_get<R>(source, target), pairs<R>(), detail::type_name<R>, source, target));
    }

    /// The ends of the entity's own pairs, oldest first. A symmetric relation gives those in higher
    /// slots and then those in lower ones, for both calls.
    template <class R>
    [[nodiscard]] EntityRange targets(Entity source) const {
        return EntityRange({links_, pairs<R>(), source, detail::Path::targets});
    }

    template <class R>
    [[nodiscard]] EntityRange sources(Entity target) const {
        return EntityRange({links_, pairs<R>(), target, detail::Path::sources});
    }

    /// The first target, or null.
    template <class R>
    [[nodiscard]] Entity target(Entity source) const {
        return targets<R>(source).front();
    }

    /// All that chains of pairs lead to, or come from, nearest first and each once.
    template <class R>
    [[nodiscard]] std::vector<Entity> reachable_targets(Entity source) const {
        return reachable({links_, pairs<R>(), source, detail::Path::targets});
    }

    template <class R>
    [[nodiscard]] std::vector<Entity> reachable_sources(Entity target) const {
        return reachable({links_, pairs<R>(), target, detail::Path::sources});
    }

    /// Calls `callback(Entity source, Entity target, const R&)` for each pair, by the source's
    /// slot, and once for a symmetric one. A tag's value can be left out. Throws if the callback
    /// adds or removes pairs of this relation.
    template <class R, class F>
    void each(F callback) const {
        visit(pairs<R>(), &callback,
              [](void* closure, Entity source, Entity target, const void* value) {
                  F& call = *static_cast<F*>(closure);
                  if constexpr (detail::is_tag<R> && std::is_invocable_v<F&, Entity, Entity>) {
                      call(source, target);
                  } else {
                      call(source, target, *static_cast<const R*>(value));
                  }
              });
    }

    /// The number of pairs.
    template <class R>
    [[nodiscard]] std::size_t count() const {
        return size_of(pairs<R>());
    }

    /// The relations in which the entity has a target, in the order of their ids.
    [[nodiscard]] std::vector<ComponentId> of(Entity source) const;

    // The same by id.

    [[nodiscard]] bool has(Entity source, ComponentId relation, Entity target) const;
    [[nodiscard]] bool has_direct(Entity source, ComponentId relation, Entity target) const;
    [[nodiscard]] const void* try_get(Entity source, ComponentId relation, Entity target) const;
    [[nodiscard]] const void* get(Entity source, ComponentId relation, Entity target) const;
    [[nodiscard]] EntityRange targets(Entity source, ComponentId relation) const;
    [[nodiscard]] EntityRange sources(Entity target, ComponentId relation) const;
    [[nodiscard]] Entity target(Entity source, ComponentId relation) const;
    [[nodiscard]] std::vector<Entity> reachable_targets(Entity source, ComponentId relation) const;
    [[nodiscard]] std::vector<Entity> reachable_sources(Entity target, ComponentId relation) const;
    [[nodiscard]] std::size_t count(ComponentId relation) const;
    [[nodiscard]] RelationOptions options(ComponentId relation) const;

    /// The callback gets the value as a `const void*`.
    template <class F>
    void each(ComponentId relation, F callback) const {
        visit(find(relation), &callback,
              [](void* closure, Entity source, Entity target, const void* value) {
                  (*static_cast<F*>(closure))(source, target, value);
              });
    }

protected:
    friend class Snapshot;
    friend class World;

    explicit RelationsView(const detail::LinkSource& links) noexcept : links_(&links) {}

    template <class R>
    [[nodiscard]] const detail::PairSource* pairs() const {
        return find(detail::component_type<R>());
    }

    // Throws if `found` is null.
    const void* required(const void* found, const detail::PairSource* pairs, std::string_view name,
                         Entity source, Entity target) const;

private:
    [[nodiscard]] const detail::PairSource* find(const detail::TypeInfo& type) const;
    [[nodiscard]] const detail::PairSource* find(ComponentId relation) const;
    void visit(const detail::PairSource* pairs, void* closure,
               void (*call)(void*, Entity, Entity, const void*)) const;
    [[nodiscard]] bool leads(const detail::PairSource* pairs, Entity source, Entity target) const;
    [[nodiscard]] const void* value(const detail::PairSource* pairs, Entity source,
                                    Entity target) const noexcept;
    static std::vector<Entity> reachable(const detail::Route& route);
    static std::size_t size_of(const detail::PairSource* pairs) noexcept;

    const detail::LinkSource* links_;
};

/// The pairs of one world. A view: pass it by value.
///
/// Pairs make no tables and move no rows, so they can change while a query iterates; that iteration
/// goes on with the pairs it began with. A pair vanishes with either end. Adding one throws,
/// changing nothing, if an end is dead.
class Relations : public RelationsView {
public:
    /// Chooses a relation's options, before its first use. Throws if it has other ones, or if the
    /// type is transient or cannot be moved.
    template <class R>
    ComponentId define(const RelationOptions& options) {
        const ComponentId id = detail::register_type(*world_, type<R>(), nullptr);
        define(id, options);
        return id;
    }

    /// Adds the pair with a value-initialised `R`, or keeps the value that is there.
    template <class R>
    void add(Entity source, Entity target) {
        add_batch<R>({&source, 1}, {&target, 1});
    }

    /// The same with this value for a new pair.
    template <class R>
    void add(Entity source, Entity target, std::type_identity_t<R> value) {
        put({&source, 1}, {&target, 1}, detail::part_of(std::move(value)), detail::Put::add);
    }

    /// Adds the pair or overwrites its value.
    template <class Value>
    void set(Entity source, Entity target, Value&& value) {
        put({&source, 1}, {&target, 1}, detail::part_of(std::forward<Value>(value)),
            detail::Put::set);
    }

    template <class R>
    void set(Entity source, Entity target, const std::type_identity_t<R>& value) {
        set(source, target, value);
    }

    /// False if there was no such pair.
    template <class R>
    bool remove(Entity source, Entity target) {
        return remove_batch<R>({&source, 1}, {&target, 1}) != 0;
    }

    /// Each removes pairs and returns how many: those of one source, of one target, or all.
    template <class R>
    std::size_t remove_targets(Entity source) {
        return erase(type<R>(), source, detail::Path::targets);
    }

    template <class R>
    std::size_t remove_sources(Entity target) {
        return erase(type<R>(), target, detail::Path::sources);
    }

    template <class R>
    std::size_t clear() {
        return erase(type<R>());
    }

    /// Writes are tracked until the next snapshot, restore or hash; then ask again.
    template <class R>
    R* try_get_mut(Entity source, Entity target) {
        return static_cast<R*>(write(type<R>(), source, target));
    }

    template <class R>
    R& get_mut(Entity source, Entity target) {
        R* const found = try_get_mut<R>(source, target);
        required(found, pairs<R>(), detail::type_name<R>, source, target);
        return *found;
    }

    /// The verb for each source and the target at the same position, all or nothing. Throws if the
    /// lengths differ. `values` is a column, or one value for every pair.
    template <class R>
    void add_batch(std::span<const Entity> sources, std::span<const Entity> targets) {
        put(sources, targets, {&type<R>(), detail::default_source<R>()}, detail::Put::add);
    }

    template <detail::TypedValue Values>
    void set_batch(std::span<const Entity> sources, std::span<const Entity> targets,
                   Values&& values) {
        put(sources, targets, detail::batch_part(values), detail::Put::set);
    }

    template <class R>
    std::size_t remove_batch(std::span<const Entity> sources, std::span<const Entity> targets) {
        return erase(type<R>(), sources, targets);
    }

    /// Each calls `callback(Entity source, Entity target, const R&[, Commands&])`, as the world's
    /// observers do for components. A symmetric pair is reported in both directions.
    template <class R, class F>
    Observer on_add(F callback) {
        return observe<R>(detail::Trigger::pair_add, type<R>(), callback);
    }

    template <class R, class F>
    Observer on_set(F callback) {
        return observe<R>(detail::Trigger::pair_set, type<R>(), callback);
    }

    template <class R, class F>
    Observer on_remove(F callback) {
        return observe<R>(detail::Trigger::pair_remove, type<R>(), callback);
    }

    // The same by id. Observers get the value as a `const void*`.

    void define(ComponentId relation, const RelationOptions& options);
    void add(Entity source, ComponentId relation, Entity target);
    void set(Entity source, ComponentId relation, Entity target, const void* value);
    bool remove(Entity source, ComponentId relation, Entity target);
    std::size_t remove_targets(Entity source, ComponentId relation);
    std::size_t remove_sources(Entity target, ComponentId relation);
    std::size_t clear(ComponentId relation);
    void* try_get_mut(Entity source, ComponentId relation, Entity target);
    void* get_mut(Entity source, ComponentId relation, Entity target);
    void add_batch(std::span<const Entity> sources, ComponentId relation,
                   std::span<const Entity> targets);
    void set_batch(std::span<const Entity> sources, std::span<const Entity> targets,
                   const ComponentColumn& column);
    std::size_t remove_batch(std::span<const Entity> sources, ComponentId relation,
                             std::span<const Entity> targets);

    template <class F>
    Observer on_add(ComponentId relation, F callback) {
        return observe<void>(detail::Trigger::pair_add, type(relation), callback);
    }

    template <class F>
    Observer on_set(ComponentId relation, F callback) {
        return observe<void>(detail::Trigger::pair_set, type(relation), callback);
    }

    template <class F>
    Observer on_remove(ComponentId relation, F callback) {
        return observe<void>(detail::Trigger::pair_remove, type(relation), callback);
    }

private:
    friend class World;
    friend struct detail::WorldAccess;

    explicit Relations(detail::Lookup& world) noexcept;

    template <class R>
    static const detail::TypeInfo& type() noexcept {
        return detail::component_type<R>();
    }

    [[nodiscard]] const detail::TypeInfo& type(ComponentId relation) const {
        return detail::type_of(*world_, relation);
    }

    template <class R, class F>
    Observer observe(detail::Trigger trigger, const detail::TypeInfo& relation, F& callback) {
        return detail::observe(*world_, trigger, &relation, detail::pair_hook<R>(callback));
    }

    void put(std::span<const Entity> sources, std::span<const Entity> targets,
             const detail::Part& part, detail::Put mode);
    std::size_t erase(const detail::TypeInfo& type, std::span<const Entity> sources,
                      std::span<const Entity> targets);
    std::size_t erase(const detail::TypeInfo& type, Entity end, detail::Path path);
    std::size_t erase(const detail::TypeInfo& type);
    void* write(const detail::TypeInfo& type, Entity source, Entity target);

    detail::Lookup* world_;
};

} // namespace varve

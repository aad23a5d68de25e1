#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <varve/archetype.hpp>
#include <varve/component.hpp>
#include <varve/detail/recorder.hpp>
#include <varve/detail/source.hpp>
#include <varve/entity.hpp>

namespace varve {

class SharedWorld;
class World;

namespace detail {
struct WorldAccess;
}

struct ApplyReport {
    /// Commands aimed at dead entities, and toggles of components that were not there.
    std::size_t skipped = 0;
};

/// Records changes to a world, to be applied later in one step.
///
/// Each verb means what it does on `World`. Commands for one entity fold in recorded order, so
/// that it moves once; destruction comes last and is final. A verb that throws records nothing.
///
/// A buffer belongs to one thread. Several may record at once, while others read the world, but
/// not during a structural change. Dropping a buffer frees its values and kills its ids. It may
/// outlive its world; using it then throws.
class Commands {
public:
    explicit Commands(World& world);

    /// Such a buffer may record and apply while other threads change the world.
    explicit Commands(SharedWorld& world);

    Commands(Commands&&) noexcept = default;
    Commands& operator=(Commands&&) noexcept = default;
    ~Commands() = default;

    /// Returns the entity's real id, which is alive from `apply` on. Threads that spawn at the same
    /// time get their ids in the order they happen to ask.
    template <detail::TypedValue... Values>
    Entity spawn(Values&&... values) {
        return spawn<Archetype<>>(std::forward<Values>(values)...);
    }

    template <detail::IsArchetype Arch, class... Values>
    Entity spawn(Values&&... values) {
        Entity entity;
        recorder_.spawn({&entity, 1}, detail::value_parts<Arch>(std::forward<Values>(values)...));
        return entity;
    }

    void destroy(Entity entity) { destroy_batch({&entity, 1}); }

    template <class Value>
    void set(Entity entity, Value&& value) {
        recorder_.give(detail::Op::set, entity, detail::component_type<Value>(),
                       detail::source_of(std::forward<Value>(value)));
    }

    template <class T>
    void set(Entity entity, const std::type_identity_t<T>& value) {
        set(entity, value);
    }

    template <class T>
    void add(Entity entity) {
        recorder_.give(detail::Op::add, entity, detail::component_type<T>(),
                       detail::default_source<T>());
    }

    /// Constructs the value now.
    template <class T, class... Args>
    void emplace(Entity entity, Args&&... args) {
        const auto make = [&](void* to) {
            detail::construct_at<T>(to, std::forward<Args>(args)...);
        };
        recorder_.give(detail::Op::set, entity, detail::component_type<T>(),
                       detail::source_calling(make));
    }

    /// At `apply`, calls `change(T&)` on the value as the earlier commands left it, or on `T{}`
    /// if there is none. A disabled component stays disabled. A value that a prefab shares is
    /// copied as it was before the buffer.
    template <class T, class F>
    void update(Entity entity, F change) {
        static_assert(!detail::is_tag<T>, "a tag has no value to update");
        auto call = [change = std::move(change)](Entity, std::span<void* const> values) mutable {
            change(*static_cast<T*>(values[0]));
        };
        recorder_.update(entity, detail::component_type<T>(), detail::default_source<T>(),
                         detail::closure_of(call));
    }

    template <class T>
    void remove(Entity entity) {
        remove_batch<T>({&entity, 1});
    }

    /// Removes `T` from every entity that has it at this point of the buffer.
    template <class T>
    void clear() {
        recorder_.clear(detail::component_type<T>());
    }

    template <class T>
    void disable(Entity entity) {
        recorder_.note(detail::Op::disable, {&entity, 1}, &detail::component_type<T>());
    }

    template <class T>
    void enable(Entity entity) {
        recorder_.note(detail::Op::enable, {&entity, 1}, &detail::component_type<T>());
    }

    /// Fills `ids` at once. Batches copy their arguments, which need not outlive the call.
    template <detail::IsArchetype Arch = Archetype<>, detail::TypedValue... Values>
    void spawn_batch(std::span<Entity> ids, const Values&... values) {
        recorder_.spawn(ids, detail::value_parts<Arch>(values...));
    }

    template <detail::IsArchetype Arch = Archetype<>, detail::TypedValue... Columns>
    void spawn_columns(std::span<Entity> ids, Columns&&... columns) {
        recorder_.spawn(ids, detail::column_parts<Arch>(columns...));
    }

    /// An id that is dead at `apply` is skipped and counted.
    template <detail::TypedValue Values>
    void set_batch(std::span<const Entity> ids, Values&& values) {
        recorder_.set_batch(ids, detail::batch_part(values));
    }

    template <class T>
    void remove_batch(std::span<const Entity> ids) {
        recorder_.note(detail::Op::remove, ids, &detail::component_type<T>());
    }

    void destroy_batch(std::span<const Entity> ids) {
        recorder_.note(detail::Op::destroy, ids, nullptr);
    }

    // The verbs of `Hierarchy`, `Names`, `Relations` and `Prefabs`. They take effect in recorded
    // order. A cycle, a duplicate name or a refused destruction makes `apply` throw.

    void attach(Entity child, Entity parent) { attach_batch({&child, 1}, parent); }
    void attach_before(Entity child, Entity sibling);
    void detach(Entity child) { detach_batch({&child, 1}); }
    void attach_batch(std::span<const Entity> children, Entity parent);
    void detach_batch(std::span<const Entity> children);
    void reorder(Entity parent, std::span<const Entity> order);
    void disable_subtree(Entity root);
    void enable_subtree(Entity root);

    /// A sibling that an earlier command destroys gives up its name. Throws now for a bad name.
    void set_name(Entity entity, std::string_view name);
    void remove_name(Entity entity);

    template <class R>
    void add_pair(Entity source, Entity target) {
        recorder_.pair(detail::Op::add_pair, source, target, detail::component_type<R>(),
                       detail::default_source<R>());
    }

    template <class Value>
    void set_pair(Entity source, Entity target, Value&& value) {
        recorder_.pair(detail::Op::set_pair, source, target, detail::component_type<Value>(),
                       detail::source_of(std::forward<Value>(value)));
    }

    template <class R>
    void remove_pair(Entity source, Entity target) {
        recorder_.link(detail::Op::remove_pair, source, target, &detail::component_type<R>());
    }

    template <class R>
    void remove_targets(Entity source) {
        recorder_.link(detail::Op::remove_targets, source, {}, &detail::component_type<R>());
    }

    template <class R>
    void remove_sources(Entity target) {
        recorder_.link(detail::Op::remove_sources, target, {}, &detail::component_type<R>());
    }

    template <class R>
    void clear_pairs() {
        recorder_.link(detail::Op::clear_pairs, {}, {}, &detail::component_type<R>());
    }

    /// These three copy the prefab now, so it must be alive now. Later commands can override what
    /// they give. `inherit` also matches children by name now; what the entity keeps, and whether
    /// it has the base already, is decided in recorded order.
    Entity instantiate(Entity prefab);
    void instantiate(Entity prefab, std::span<Entity> ids);
    void inherit(Entity entity, Entity base);

    /// `instantiate`, and then `set` of each value on the new root.
    template <class... Values>
        requires(sizeof...(Values) > 0 &&
                 (!std::is_convertible_v<Values, std::span<Entity>> && ...))
    Entity instantiate(Entity prefab, Values&&... values) {
        return instantiate_with(prefab,
                                detail::value_parts<Archetype<>>(std::forward<Values>(values)...));
    }

    /// Adds only the `IsA` pair, and copies nothing. The base can be any entity, and one that this
    /// buffer spawns. A cycle of bases makes `apply` throw.
    void add_base(Entity entity, Entity base);

    /// The event's observers run after the others of this buffer, if the entity is still alive.
    template <class Event>
    void emit(Entity entity, Event&& event) {
        recorder_.give(detail::Op::emit, entity, detail::component_type<Event>(),
                       detail::source_of(std::forward<Event>(event)));
    }

    // The same verbs by component id.

    Entity spawn(std::span<const ComponentValue> values);

    /// Spawns with default values. At `apply`, `initialise(Entity, std::span<void* const>)` gets a
    /// pointer to each, in the order of `ids`, just before the entity comes alive.
    template <class F>
        requires std::is_invocable_v<F&, Entity, std::span<void* const>>
    Entity spawn(std::span<const ComponentId> ids, F initialise) {
        return recorder_.spawn(ids, detail::closure_of(initialise));
    }

    void set(Entity entity, ComponentId id, const void* value);
    void add(Entity entity, ComponentId id);
    void remove(Entity entity, ComponentId id);
    void clear(ComponentId id);
    void disable(Entity entity, ComponentId id);
    void enable(Entity entity, ComponentId id);

    /// Calls `change(void*)`.
    template <class F>
    void update(Entity entity, ComponentId id, F change) {
        auto call = [change = std::move(change)](Entity, std::span<void* const> values) mutable {
            change(values[0]);
        };
        recorder_.update(entity, id, detail::closure_of(call));
    }

    void spawn_batch(std::span<Entity> ids, std::span<const ComponentValue> values);
    void spawn_columns(std::span<Entity> ids, std::span<const ComponentColumn> columns);
    void set_batch(std::span<const Entity> ids, const ComponentColumn& column);
    void remove_batch(std::span<const Entity> ids, ComponentId id);

    void add_pair(Entity source, ComponentId relation, Entity target);
    void set_pair(Entity source, ComponentId relation, Entity target, const void* value);
    void remove_pair(Entity source, ComponentId relation, Entity target);
    void remove_targets(Entity source, ComponentId relation);
    void remove_sources(Entity target, ComponentId relation);
    void clear_pairs(ComponentId relation);
    void emit(Entity entity, ComponentId id, const void* event);

    /// Carries out every command and leaves the buffer empty, with its memory kept for reuse.
    ///
    /// If memory runs out, a link is refused, or a change would move rows that a query is walking,
    /// it throws with the world and the buffer as they were. Callbacks run next, in recorded order,
    /// and may read the world but not change its structure. If one throws, those before it have had
    /// their effect, and the rest of the buffer waits for another `apply`.
    ApplyReport apply();

    /// Drops every command, as destroying the buffer would.
    void discard();

    [[nodiscard]] bool empty() const noexcept;

private:
    friend struct detail::WorldAccess;

    explicit Commands(detail::Lookup& world) : recorder_(world) {}

    Entity instantiate_with(Entity prefab, std::span<const detail::Part> values);

    detail::Recorder recorder_;
};

} // namespace varve

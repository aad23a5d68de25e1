#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <varve/archetype.hpp>
#include <varve/component.hpp>
#include <varve/component_list.hpp>
#include <varve/detail/hook.hpp>
#include <varve/detail/lookup.hpp>
#include <varve/detail/verbs.hpp>
#include <varve/dynamic_query.hpp>
#include <varve/entity.hpp>
#include <varve/error.hpp>
#include <varve/hierarchy.hpp>
#include <varve/memory.hpp>
#include <varve/names.hpp>
#include <varve/observer.hpp>
#include <varve/prefabs.hpp>
#include <varve/query.hpp>
#include <varve/ref.hpp>
#include <varve/relations.hpp>
#include <varve/rows.hpp>

namespace varve {

class Tracer;
class World;

template <class Host>
class BasicHandle;
using Handle = BasicHandle<World>;

namespace detail {
struct WorldAccess;
}

/// Which compilation of a callback `each` and `each_span` run. Both give the same results.
enum class Loop : std::uint8_t {
    vector, ///< Optimised for the CPU at hand: AVX2 on x86. Scalar if the CPU lacks it.
    scalar, ///< As the program's own flags compile it.
};

struct WorldOptions {
    /// Supplies every byte of the world, its queries, command buffers and snapshots, and must
    /// outlive them. Calls are never concurrent. Null picks the built-in allocator, which uses huge
    /// pages.
    std::pmr::memory_resource* memory = nullptr;
    Loop loop = Loop::vector;
};

/// Entities, their components, and resources.
///
/// Misuse throws `Error`. A call that throws has changed nothing, unless an observer threw.
/// A reference to a component stays valid until the next structural change: a call that spawns or
/// destroys an entity, or adds or removes a component. While a query iterates, a change that would
/// move the rows it walks throws; record it in `Commands`.
///
/// Any number of threads may use const members and read-only queries at once. To have that
/// checked, see `claim`.
class World {
public:
    World();
    explicit World(const WorldOptions& options);

    /// Queries, refs and command buffers follow the contents. A world that was moved from can only
    /// be assigned to or destroyed.
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;

    /// Tells the observers that every entity goes, and drops their commands and exceptions. Then it
    /// drops unapplied commands, all components, and the resources from last to first.
    ~World();

    // Entities

    template <detail::TypedValue... Values>
    VARVE_INLINE Entity spawn(Values&&... values) {
        return detail::spawn_values(*state_, std::forward<Values>(values)...);
    }

    /// Data components of the archetype that get no value are value-initialised and disabled.
    template <detail::IsArchetype Arch, class... Values>
    Entity spawn(Values&&... values) {
        return detail::spawn(*state_, detail::value_parts<Arch>(std::forward<Values>(values)...),
                             &detail::shape_key<Arch, std::remove_cvref_t<Values>...>);
    }

    /// Destroys its descendants too, and follows relations that cascade. False if it was dead.
    bool destroy(Entity entity);

    [[nodiscard]] VARVE_INLINE bool alive(Entity entity) const noexcept {
        return static_cast<bool>(state_->entities.find(entity));
    }

    /// The number of live entities.
    [[nodiscard]] std::size_t size() const noexcept;

    /// The verbs for one entity, chained. Include <varve/handle.hpp>.
    [[nodiscard]] Handle operator[](Entity entity) noexcept;

    // Components

    /// True for a disabled component too, and for one that its prefab shares.
    template <class T>
    [[nodiscard]] VARVE_INLINE bool has(Entity entity) const {
        return state_->has(detail::component_type<T>(), entity);
    }

    /// As `has`, but false for a shared value.
    template <class T>
    [[nodiscard]] bool owns(Entity entity) const {
        return state_->owns(detail::component_type<T>(), entity);
    }

    template <class T>
    [[nodiscard]] VARVE_INLINE const T* try_get(Entity entity) const {
        return static_cast<const T*>(state_->read(detail::component_type<T>(), entity));
    }

    /// Throws if the entity is dead or has no `T`.
    template <class T>
    [[nodiscard]] VARVE_INLINE const T& get(Entity entity) const {
        return *static_cast<const T*>(state_->read(detail::component_type<T>(), entity, "get"));
    }

    /// Marks the value changed. Writes are tracked until the next snapshot, restore, hash or
    /// `Changed` query; then ask again.
    template <class T>
    VARVE_INLINE T* try_get_mut(Entity entity) {
        return static_cast<T*>(state_->write(detail::component_type<T>(), entity));
    }

    template <class T>
    VARVE_INLINE T& get_mut(Entity entity) {
        return *static_cast<T*>(state_->write(detail::component_type<T>(), entity, "get"));
    }

    /// Adds or overwrites the component, and enables it.
    template <class Value>
    void set(Entity entity, Value&& value) {
        detail::set_value(*state_, entity, std::forward<Value>(value));
    }

    template <class T>
    void set(Entity entity, const std::type_identity_t<T>& value) {
        detail::set_value(*state_, entity, value);
    }

    /// Overwrites only: it never moves the entity or enables the component. Throws if absent.
    template <class Value>
    VARVE_INLINE void assign(Entity entity, Value&& value) {
        using T = std::remove_cvref_t<Value>;
        if constexpr (detail::is_plain<T> && std::is_trivially_assignable_v<T&, Value>) {
            if (void* const cell = state_->try_assign(detail::component_type<T>(), entity))
                [[likely]] {
                *static_cast<T*>(cell) = std::forward<Value>(value);
                return;
            }
        }
        detail::put(*state_, entity, detail::component_type<T>(),
                    detail::source_of(std::forward<Value>(value)), detail::Put::assign);
    }

    template <class T>
    void assign(Entity entity, const std::type_identity_t<T>& value) {
        assign(entity, value);
    }

    /// Adds a value-initialised `T`, or keeps the value that is there, and enables it.
    template <class T>
    void add(Entity entity) {
        detail::put(*state_, entity, detail::component_type<T>(), detail::default_source<T>(),
                    detail::Put::add);
    }

    /// As `set`, from constructor arguments. An immovable value that replaces another one gets a
    /// new address, so that counts as moving it.
    template <class T, class... Args>
    void emplace(Entity entity, Args&&... args) {
        const auto make = [&](void* to) {
            detail::construct_at<T>(to, std::forward<Args>(args)...);
        };
        detail::put(*state_, entity, detail::component_type<T>(), detail::source_calling(make),
                    detail::Put::set);
    }

    /// False if the entity is dead or has no `T`.
    template <class T>
    bool remove(Entity entity) {
        return detail::remove(*state_, entity, detail::component_type<T>());
    }

    /// Removes `T` from every entity, and returns how many had it.
    template <class T>
    std::size_t clear() {
        return detail::clear(*state_, detail::component_type<T>());
    }

    /// Hides the component from queries; it keeps its value and place. Throws if absent.
    template <class T>
    void disable(Entity entity) {
        detail::toggle<detail::Switch::off>(*state_, entity, detail::component_type<T>());
    }

    template <class T>
    void enable(Entity entity) {
        detail::toggle<detail::Switch::on>(*state_, entity, detail::component_type<T>());
    }

    /// False if the entity is dead or has no `T`.
    template <class T>
    [[nodiscard]] bool enabled(Entity entity) const {
        return detail::enabled(*state_, entity, detail::component_type<T>());
    }

    /// Accepts any id: the `Ref` gives null for as long as there is no such value.
    template <class T>
    [[nodiscard]] Ref<T> ref(Entity entity) {
        return Ref<T>(*state_, entity);
    }

    /// Those that it owns. Empty for a dead entity.
    [[nodiscard]] ComponentList components(Entity entity) const noexcept {
        return {*state_, entity};
    }

    // Batches. Each is checked before anything changes and takes time linear in its size.

    /// Spawns one entity for each element of `ids`, all with copies of the same values.
    template <detail::IsArchetype Arch = Archetype<>, detail::TypedValue... Values>
    void spawn_batch(std::span<Entity> ids, const Values&... values) {
        detail::spawn_batch(*state_, ids, detail::value_parts<Arch>(values...));
    }

    /// Each column has `data()` and `size()`, with one value for each id. Values are copied;
    /// those that cannot be are moved out.
    template <detail::IsArchetype Arch = Archetype<>, detail::TypedValue... Columns>
    void spawn_columns(std::span<Entity> ids, Columns&&... columns) {
        detail::spawn_batch(*state_, ids, detail::column_parts<Arch>(columns...));
    }

    /// Spawns entities whose data is value-initialised and disabled until `Rows::write` fills it.
    template <detail::IsArchetype Arch>
    Rows<Arch> allocate(std::span<Entity> ids) {
        spawn_batch<Arch>(ids);
        return Rows<Arch>(*state_, ids);
    }

    /// `set` for each id, from a column or from one shared value. For a repeated id the last value
    /// wins. Throws if an id is dead.
    template <detail::TypedValue Values>
    void set_batch(std::span<const Entity> ids, Values&& values) {
        detail::set_batch(*state_, ids, detail::batch_part(values));
    }

    /// Calls `next()` for pairs of id and value until it gives an empty optional or a null id.
    template <class Generator>
    void set_batch(Generator&& next) {
        detail::GeneratedBatch batch(*state_);
        detail::drain(next, [&batch]<class Value>(Entity entity, Value&& value) {
            batch.add(entity, detail::part_of(std::forward<Value>(value)));
        });
        batch.apply();
    }

    /// Both skip dead and repeated ids, and return how many entities they changed.
    template <class T>
    std::size_t remove_batch(std::span<const Entity> ids) {
        return detail::remove_batch(*state_, ids, detail::component_type<T>());
    }

    std::size_t destroy_batch(std::span<const Entity> ids) {
        return detail::destroy_batch(*state_, ids);
    }

    // Queries

    template <class... Terms>
    [[nodiscard]] Query<Terms...> query() {
        return Query<Terms...>(detail::QueryCore(*state_, detail::term_list<Terms...>));
    }

    template <class... Terms>
    [[nodiscard]] Query<Terms...> query() const {
        static_assert(!detail::term_list<Terms...>.uses(Use::write, Use::optional_write),
                      "a const world gives only const components");
        return Query<Terms...>(detail::QueryCore(*state_, detail::term_list<Terms...>));
    }

    /// An uncached query whose data terms are the callback's parameters: `T&`, `const T&`, or a
    /// pointer for an optional one, after an optional `Entity`.
    template <class... Filters, class F>
    void each(F&& callback) {
        each_of<World, Filters...>(detail::terms_of_callback<F>(), callback);
    }

    template <class... Filters, class F>
    void each(F&& callback) const {
        each_of<const World, Filters...>(detail::terms_of_callback<F>(), callback);
    }

    /// The number of matches of an uncached query.
    template <class... Terms>
    [[nodiscard]] std::size_t count() const {
        return detail::count_uncached(*state_, detail::uncached_terms<Terms...>());
    }

    // Links

    [[nodiscard]] Hierarchy hierarchy() noexcept { return Hierarchy(*state_); }
    [[nodiscard]] Names names() noexcept { return Names(*state_); }
    [[nodiscard]] Relations relations() noexcept { return Relations(*state_); }
    [[nodiscard]] Prefabs prefabs() noexcept { return Prefabs(*state_); }

    [[nodiscard]] HierarchyView hierarchy() const noexcept { return HierarchyView(links()); }
    [[nodiscard]] NamesView names() const noexcept { return NamesView(links()); }
    [[nodiscard]] RelationsView relations() const noexcept { return RelationsView(links()); }
    [[nodiscard]] PrefabsView prefabs() const noexcept { return PrefabsView(links()); }

    // Observers. See `Observer` for when they run and what they may do.

    /// Calls `callback(Entity, const T&[, Commands&])` for each entity that gains `T`, prefabs and
    /// disabled ones included. A tag's value can be left out.
    template <class T, class F>
    Observer on_add(F callback) {
        return observe<T>(detail::Trigger::add, detail::component_type<T>(), callback);
    }

    /// The same when a verb gives `T` a value, as all but `add` and `allocate` do. A write through
    /// a reference fires nothing.
    template <class T, class F>
    Observer on_set(F callback) {
        return observe<T>(detail::Trigger::set, detail::component_type<T>(), callback);
    }

    /// The same just before an entity loses `T` or is destroyed.
    template <class T, class F>
    Observer on_remove(F callback) {
        return observe<T>(detail::Trigger::remove, detail::component_type<T>(), callback);
    }

    /// Calls `callback(Entity, data...[, Commands&])` when an entity starts to match these query
    /// terms, by a toggle too. Throws for `Changed`, `Added`, `FromParent`, a target, a shared
    /// component that is not optional, and if no term needs anything.
    template <class... Terms, class F>
    Observer on_enter(F callback) {
        return detail::observe_matches<Terms...>(*state_, detail::Trigger::enter, callback);
    }

    /// The same just before an entity stops matching.
    template <class... Terms, class F>
    Observer on_exit(F callback) {
        return detail::observe_matches<Terms...>(*state_, detail::Trigger::exit, callback);
    }

    /// Calls `callback(Entity, const Event&[, Commands&])` for each `emit` of an `Event`.
    template <class Event, class F>
    Observer on_event(F callback) {
        return observe<Event>(detail::Trigger::event, detail::component_type<Event>(), callback);
    }

    /// Only for those aimed at `entity`. Throws if it is dead.
    template <class Event, class F>
    Observer on_event(Entity entity, F callback) {
        return observe<Event>(detail::Trigger::event, detail::component_type<Event>(), callback,
                              &entity);
    }

    /// Runs the event's observers now. Throws if the entity is dead.
    template <class Event>
    void emit(Entity entity, const Event& event) {
        detail::emit(*state_, entity, detail::component_type<Event>(), detail::address_of(event));
    }

    /// Calls `callback([Commands&])` after each `restore`, which fires no other observer.
    template <class F>
    Observer on_restore(F callback) {
        return detail::observe(*state_, detail::Trigger::restore, nullptr,
                               detail::bare_hook(callback));
    }

    // Resources: one value of a type, outside any entity. It keeps its address until removed.

    template <class Value>
    void set_resource(Value&& value) {
        detail::set_resource(*state_, detail::type_info<std::remove_cvref_t<Value>>,
                             detail::source_of(std::forward<Value>(value)));
    }

    /// An immovable value that replaces another one gets a new address.
    template <class T, class... Args>
    void emplace_resource(Args&&... args) {
        const auto make = [&](void* to) {
            detail::construct_at<T>(to, std::forward<Args>(args)...);
        };
        detail::set_resource(*state_, detail::type_info<T>, detail::source_calling(make));
    }

    template <class T>
    [[nodiscard]] const T* try_resource() const {
        return static_cast<const T*>(
            detail::read_resource(*state_, detail::type_info<std::remove_const_t<T>>));
    }

    template <class T>
    T* try_resource_mut() {
        return static_cast<T*>(
            detail::write_resource(*state_, detail::type_info<std::remove_const_t<T>>));
    }

    /// Throws if it was never set.
    template <class T>
    [[nodiscard]] const T& resource() const {
        return detail::required_resource(try_resource<T>());
    }

    template <class T>
    T& resource_mut() {
        return detail::required_resource(try_resource_mut<T>());
    }

    /// False if it was absent.
    template <class T>
    bool remove_resource() {
        return detail::remove_resource(*state_, detail::type_info<std::remove_const_t<T>>);
    }

    // Component types

    /// The id of `T`, which is registered with default options if need be.
    template <class T>
    ComponentId component() {
        return detail::register_type(*state_, detail::component_type<T>(), nullptr);
    }

    /// Throws if `T` is already registered, or was already used, with other options.
    template <class T>
    ComponentId component(const ComponentOptions& options) {
        return detail::register_type(*state_, detail::component_type<T>(), &options);
    }

    /// Registers a type that C++ does not know. The same description gives the same id again.
    ComponentId component(const ComponentInfo& info);

    /// Null if the world does not know the type. Registers nothing.
    template <class T>
    [[nodiscard]] ComponentId find_component() const {
        return detail::find_type(*state_, detail::component_type<T>());
    }

    /// Null if no component has this name. Throws if it is the default name of several types.
    [[nodiscard]] ComponentId find_component(std::string_view name) const;

    [[nodiscard]] ComponentInfo info(ComponentId id) const;

    /// All that are registered, in that order.
    [[nodiscard]] std::vector<ComponentId> component_ids() const;

    /// Gives a run-time component another name, so that a new description can have its old one.
    /// Its id and its values stay. Throws for a C++ type, or if the name is empty or taken.
    void rename_component(ComponentId id, std::string_view name);

    // The same verbs by component id. They copy the values they are given, and throw for an id
    // that is null or from another world.

    Entity spawn(std::span<const ComponentValue> values);
    [[nodiscard]] bool has(Entity entity, ComponentId id) const;
    [[nodiscard]] bool owns(Entity entity, ComponentId id) const;
    [[nodiscard]] const void* try_get(Entity entity, ComponentId id) const;
    [[nodiscard]] const void* get(Entity entity, ComponentId id) const;
    void* try_get_mut(Entity entity, ComponentId id);
    void* get_mut(Entity entity, ComponentId id);
    void set(Entity entity, ComponentId id, const void* value);
    void assign(Entity entity, ComponentId id, const void* value);
    void add(Entity entity, ComponentId id);
    bool remove(Entity entity, ComponentId id);
    std::size_t clear(ComponentId id);
    void disable(Entity entity, ComponentId id);
    void enable(Entity entity, ComponentId id);
    [[nodiscard]] bool enabled(Entity entity, ComponentId id) const;

    void spawn_batch(std::span<Entity> ids, std::span<const ComponentValue> values);
    void spawn_columns(std::span<Entity> ids, std::span<const ComponentColumn> columns);
    void set_batch(std::span<const Entity> ids, const ComponentColumn& column);
    std::size_t remove_batch(std::span<const Entity> ids, ComponentId id);

    [[nodiscard]] DynamicQuery query(std::span<const Term> terms);
    [[nodiscard]] DynamicQuery query(std::initializer_list<Term> terms);

    // Their observers get a `const void*`, or a `std::span<void* const>` of the data terms.

    template <class F>
    Observer on_add(ComponentId id, F callback) {
        return observe<void>(detail::Trigger::add, detail::type_of(*state_, id), callback);
    }

    template <class F>
    Observer on_set(ComponentId id, F callback) {
        return observe<void>(detail::Trigger::set, detail::type_of(*state_, id), callback);
    }

    template <class F>
    Observer on_remove(ComponentId id, F callback) {
        return observe<void>(detail::Trigger::remove, detail::type_of(*state_, id), callback);
    }

    template <class F>
    Observer on_enter(std::span<const Term> terms, F callback) {
        return observe(detail::Trigger::enter, terms, detail::values_hook(callback));
    }

    template <class F>
    Observer on_exit(std::span<const Term> terms, F callback) {
        return observe(detail::Trigger::exit, terms, detail::values_hook(callback));
    }

    template <class F>
    Observer on_enter(std::initializer_list<Term> terms, F callback) {
        return on_enter(std::span(terms.begin(), terms.size()), std::move(callback));
    }

    template <class F>
    Observer on_exit(std::initializer_list<Term> terms, F callback) {
        return on_exit(std::span(terms.begin(), terms.size()), std::move(callback));
    }

    template <class F>
    Observer on_event(ComponentId id, F callback) {
        return observe<void>(detail::Trigger::event, detail::origin_of(*state_, id), callback);
    }

    template <class F>
    Observer on_event(Entity entity, ComponentId id, F callback) {
        return observe<void>(detail::Trigger::event, detail::origin_of(*state_, id), callback,
                             &entity);
    }

    void emit(Entity entity, ComponentId id, const void* event);

    void set_resource(ComponentId id, const void* value);
    [[nodiscard]] const void* try_resource(ComponentId id) const;
    void* try_resource_mut(ComponentId id);
    bool remove_resource(ComponentId id);

    // The world as a whole

    /// Drops empty tables and gives spare memory back. It is a structural change, and throws
    /// during any iteration. A dropped table that fills again goes last in the order.
    void shrink();

    [[nodiscard]] MemoryReport memory() const;

    /// The tracer, which may be null, hears of systems, observers and the playback of commands. It
    /// must stay alive until it is replaced. Throws during a change or a tick.
    void set_tracer(Tracer* tracer);

    /// `Loop::scalar` if the options asked for it or the CPU has no other. Unoptimised code has
    /// only the scalar loop, whatever this says.
    [[nodiscard]] Loop loop() const noexcept;

    // Threads. These three throw during an iteration, change or tick of this world.

    /// Gives the world to the calling thread. Use from any other, except to record in `Commands` or
    /// to run the systems of the owner's tick, then throws `Errc::wrong_thread` with this name.
    ///
    /// Throws if another thread has the world; its owner may claim again to rename. Threads may
    /// race to claim, but their other calls must have returned. Noexcept members, reads of links
    /// and a `Ref` that has its value cached are not checked. Lookups by id are no longer inline.
    void claim(std::string_view name);

    /// Ends the claim, and with it the checks. Throws unless the calling thread is the owner.
    void release();

    /// As `release`, but until the next claim any thread may read and none may write. `snapshot`,
    /// `state_hash` and running a query with `Changed` or `Added` count as writes.
    void release_read_only();

private:
    friend struct detail::WorldAccess;

    template <class Self, class... Filters, class... Terms, class F>
    void each_of(detail::List<Terms...> terms, F& callback) const {
        detail::run_loop<detail::RowLoop<F, detail::FieldsOf<Terms...>>>(
            detail::open_uncached(*state_, detail::terms_of_each<Self, Filters...>(terms)),
            callback);
    }

    template <class T, class F>
    Observer observe(detail::Trigger trigger, const detail::TypeInfo& type, F& callback,
                     const Entity* aim = nullptr) {
        return detail::observe(*state_, trigger, &type, detail::value_hook<T>(callback), aim);
    }

    Observer observe(detail::Trigger trigger, std::span<const Term> terms,
                     const detail::Hook& hook);
    [[nodiscard]] const detail::LinkSource& links() const noexcept;
    void close() noexcept;

    detail::Lookup* state_;
};

} // namespace varve

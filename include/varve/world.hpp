#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <varve/archetype.hpp>
#include <varve/component.hpp>
#include <varve/component_list.hpp>
#include <varve/detail/lookup.hpp>
#include <varve/detail/verbs.hpp>
#include <varve/dynamic_query.hpp>
#include <varve/entity.hpp>
#include <varve/error.hpp>
#include <varve/memory.hpp>
#include <varve/query.hpp>
#include <varve/ref.hpp>
#include <varve/rows.hpp>

namespace varve {

class Handle;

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
/// Misuse throws `Error`. A call that throws, for that or any other reason, has changed nothing.
/// A reference to a component stays valid until the next structural change: a call that spawns or
/// destroys an entity, or adds or removes a component. While a query iterates, a change that would
/// move the rows it walks throws; record it in `Commands`.
///
/// Any number of threads may use const members and read-only queries at once.
class World {
public:
    World();
    explicit World(const WorldOptions& options);

    /// Queries, refs and command buffers follow the contents. A world that was moved from can only
    /// be assigned to or destroyed.
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;

    /// Drops unapplied commands, then all components, then the resources from last to first.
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

    /// False if it was already dead.
    bool destroy(Entity entity);

    [[nodiscard]] VARVE_INLINE bool alive(Entity entity) const noexcept {
        return static_cast<bool>(state_->entities.find(entity));
    }

    /// The number of live entities.
    [[nodiscard]] std::size_t size() const noexcept;

    /// The verbs for one entity, chained. Include <varve/handle.hpp>.
    [[nodiscard]] Handle operator[](Entity entity) noexcept;

    // Components

    /// True for a disabled component too.
    template <class T>
    [[nodiscard]] VARVE_INLINE bool has(Entity entity) const {
        return state_->has(detail::component_type<T>(), entity);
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
            *static_cast<T*>(state_->write(detail::component_type<T>(), entity, "assign")) =
                std::forward<Value>(value);
        } else {
            detail::put(*state_, entity, detail::component_type<T>(),
                        detail::source_of(std::forward<Value>(value)), detail::Put::assign);
        }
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

    /// Empty for a dead entity.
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

    // The same verbs by component id. They copy the values they are given, and throw for an id
    // that is null or from another world.

    Entity spawn(std::span<const ComponentValue> values);
    [[nodiscard]] bool has(Entity entity, ComponentId id) const;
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

    void set_resource(ComponentId id, const void* value);
    [[nodiscard]] const void* try_resource(ComponentId id) const;
    void* try_resource_mut(ComponentId id);
    bool remove_resource(ComponentId id);

    // The world as a whole

    /// Drops empty tables and gives spare memory back. It is a structural change, and throws
    /// during any iteration. A dropped table that fills again goes last in the order.
    void shrink();

    [[nodiscard]] MemoryReport memory() const;

    /// `Loop::scalar` if the options asked for it or the CPU has no other. Unoptimised code has
    /// only the scalar loop, whatever this says.
    [[nodiscard]] Loop loop() const noexcept;

private:
    friend struct detail::WorldAccess;

    template <class Self, class... Filters, class... Terms, class F>
    void each_of(detail::List<Terms...> /*terms*/, F& callback) const {
        static_assert(detail::size_of(detail::FieldsOf<Filters...>{}) == 0,
                      "World::each takes only filters as template arguments");
        static_assert(!std::is_const_v<Self> ||
                          !detail::term_list<Terms...>.uses(Use::write, Use::optional_write),
                      "a const world gives only const components");
        detail::run_loop<detail::RowLoop<F, detail::FieldsOf<Terms...>>>(
            detail::open_uncached(*state_, detail::uncached_terms<Terms..., Filters...>()),
            callback);
    }

    void close() noexcept;

    detail::Lookup* state_;
};

} // namespace varve

// The compiled side of World's verbs. Each takes the world's state and type-erased arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <varve/detail/lookup.hpp>
#include <varve/detail/recorder.hpp>
#include <varve/detail/source.hpp>

namespace varve::detail {

// What giving a value does where the component is absent, and where it is present.
enum class Put : std::uint8_t {
    set,    // Adds; overwrites and enables.
    add,    // Adds; only enables.
    assign, // Throws; only overwrites.
};

enum class Switch : std::uint8_t { off, on };

// Its address names one list of spawned types.
template <class... Ts>
inline char shape_key = 0;

// The two `try_` functions are short cuts for values that can be stored without fail. Each makes
// the change and leaves raw cells for the caller to fill at once, or returns null with nothing done
// if the change takes more than that: a check, an allocation, marks or a destructor.
Entity try_spawn(Lookup& world, const void* shape, void** cells) noexcept;
void* try_set(Lookup& lookup, const ComponentAccess& access, Entity entity) noexcept;

// Tells the observers of a value that was overwritten while no change was in progress.
void report_set(Lookup& lookup, const ComponentAccess& access, Entity entity, const void* value,
                Callee sole);

// What is worked out for the parts is remembered under `shape`.
Entity spawn(Lookup& world, std::span<const Part> parts, const void* shape);
void spawn_batch(Lookup& world, std::span<Entity> ids, std::span<const Part> parts);

void put(Lookup& lookup, Entity entity, const TypeInfo& type, const Source& source, Put mode);
bool remove(Lookup& lookup, Entity entity, const TypeInfo& type);
template <Switch State>
void toggle(Lookup& lookup, Entity entity, const TypeInfo& type);
bool enabled(const Lookup& lookup, Entity entity, const TypeInfo& type);

void set_batch(Lookup& lookup, std::span<const Entity> ids, const Part& part);
std::size_t remove_batch(Lookup& lookup, std::span<const Entity> ids, const TypeInfo& type);
std::size_t destroy_batch(Lookup& lookup, std::span<const Entity> ids);
std::size_t clear(Lookup& lookup, const TypeInfo& type);

// The ids that a write of `count` values at `offset` covers. Throws if they do not fit.
std::span<const Entity> rows_at(std::span<const Entity> ids, std::size_t offset, std::size_t count);

// Collects the pairs of a generator, which are all checked before any is applied.
class GeneratedBatch {
public:
    explicit GeneratedBatch(Lookup& world);

    void add(Entity entity, const Part& part);
    void apply();

private:
    Recorder recorder_;
};

ComponentId register_type(Lookup& world, const TypeInfo& type, const ComponentOptions* options);
ComponentId find_type(const Lookup& world, const TypeInfo& type);
const TypeInfo& type_of(const Lookup& world, ComponentId id);
// As `type_of`, but a C++ type's own constant, which resources and events are known by.
const TypeInfo& origin_of(const Lookup& world, ComponentId id);

void set_resource(Lookup& world, const TypeInfo& type, const Source& source);
const void* read_resource(const Lookup& world, const TypeInfo& type);
void* write_resource(Lookup& world, const TypeInfo& type);
bool remove_resource(Lookup& world, const TypeInfo& type);
[[noreturn]] VARVE_COLD void fail_missing_resource(const TypeInfo& type);

template <class T>
T& required_resource(T* value) {
    if (value == nullptr) [[unlikely]] {
        fail_missing_resource(type_info<std::remove_const_t<T>>);
    }
    return *value;
}

template <class Value, class T = std::remove_cvref_t<Value>>
inline constexpr bool stores_without_fail =
    is_tag<T> || std::is_trivially_constructible_v<T, Value> ||
    (std::is_same_v<T, Value> && std::is_nothrow_move_constructible_v<T>);

template <class Value>
VARVE_INLINE void store(Lookup& world, void* cell, Value&& value) noexcept {
    using T = std::remove_cvref_t<Value>;
    if constexpr (is_tag<T>) {
        return;
    } else if constexpr (std::is_trivially_constructible_v<T, Value>) {
        ::new (cell) T(static_cast<Value&&>(value));
    } else {
        world.phase = Phase::moving;
        ::new (cell) T(static_cast<Value&&>(value));
        world.phase = Phase::idle;
    }
}

// Some CPUs hold every load back until they know where the stores before it go. So the callee is
// fetched before the value is written.
template <class T>
VARVE_INLINE bool try_set_observed(Lookup& world, const ComponentAccess& component, Entity entity,
                                   const T& value) {
    const Callee sole = component.sole_on_set;
    void* const cell = world.phase == Phase::idle ? world.try_write(component, entity) : nullptr;
    if (cell == nullptr) {
        return false;
    }
    std::memcpy(cell, address_of(value), sizeof(T));
    report_set(world, component, entity, cell, sole);
    return true;
}

template <class Value>
VARVE_INLINE void set_value(Lookup& world, Entity entity, Value&& value) {
    using T = std::remove_cvref_t<Value>;
    const TypeInfo& type = component_type<T>();
    if constexpr (!is_tag<T> && is_plain<T> && stores_without_fail<Value> && sizeof(T) <= 64) {
        // The argument may be in a row that is about to move.
        T kept(static_cast<Value&&>(value));
        if (const TypeSlot& slot = world.slot_for(type); slot.type == &type) [[likely]] {
            const ComponentAccess& component = *slot.component;
            if (component.plain_but_observed) {
                if (try_set_observed(world, component, entity, kept)) {
                    return;
                }
            } else if (void* const cell = try_set(world, component, entity)) [[likely]] {
                ::new (cell) T(static_cast<T&&>(kept));
                return;
            }
        }
        put(world, entity, type, {address_of(kept)}, Put::set);
    } else {
        put(world, entity, type, source_of(static_cast<Value&&>(value)), Put::set);
    }
}

template <class... Values>
VARVE_NOINLINE Entity spawn_general(Lookup& world, const void* shape, Values&&... values) {
    return spawn(world, Parts<sizeof...(Values)>{{part_of(static_cast<Values&&>(values))...}},
                 shape);
}

template <class... Values>
VARVE_INLINE Entity spawn_values(Lookup& world, Values&&... values) {
    static_assert(are_distinct<std::remove_cvref_t<Values>...>,
                  "an entity cannot be given the same component twice");
    const void* const shape = &shape_key<std::remove_cvref_t<Values>...>;
    if constexpr ((stores_without_fail<Values> && ...)) {
        void* cells[sizeof...(Values) + 1];
        if (const Entity entity = try_spawn(world, shape, cells)) [[likely]] {
            [[maybe_unused]] void* const* cell = cells;
            (store(world, *cell++, static_cast<Values&&>(values)), ...);
            return entity;
        }
    }
    return spawn_general(world, shape, static_cast<Values&&>(values)...);
}

} // namespace varve::detail

// The compiled side of World's verbs. Each takes the world's state and type-erased arguments.
#pragma once

#include <cstddef>
#include <cstdint>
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

// Spawns an entity of a shape of plain values and leaves them for the caller to fill in at
// `cells`. Returns null, with nothing done, if that takes more than claiming a free row.
Entity try_spawn_plain(Lookup& world, const void* shape, void** cells) noexcept;

// What is worked out for the parts is remembered under `shape`.
Entity spawn(Lookup& world, std::span<const Part> parts, const void* shape);
void spawn_batch(Lookup& world, std::span<Entity> ids, std::span<const Part> parts);

void put(Lookup& world, Entity entity, const TypeInfo& type, const Source& source, Put mode);
bool remove(Lookup& world, Entity entity, const TypeInfo& type);
void toggle(Lookup& world, Entity entity, const TypeInfo& type, Switch state);
bool enabled(const Lookup& world, Entity entity, const TypeInfo& type);

void set_batch(Lookup& world, std::span<const Entity> ids, const Part& part);
std::size_t remove_batch(Lookup& world, std::span<const Entity> ids, const TypeInfo& type);
std::size_t clear(Lookup& world, const TypeInfo& type);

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

template <class T>
VARVE_INLINE T& required(T* value, const Lookup& world, const char* verb, Entity entity) {
    if (value == nullptr) [[unlikely]] {
        world.fail_missing(verb, component_type<T>(), entity);
    }
    return *value;
}

template <class Value>
inline constexpr bool is_plain_value =
    is_tag<std::remove_cvref_t<Value>> ||
    (is_plain<std::remove_cvref_t<Value>> &&
     std::is_trivially_constructible_v<std::remove_cvref_t<Value>, Value>);

template <class Value>
VARVE_INLINE void store_plain(void* cell, Value&& value) noexcept {
    if constexpr (!is_tag<std::remove_cvref_t<Value>>) {
        ::new (cell) std::remove_cvref_t<Value>(static_cast<Value&&>(value));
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
    if constexpr ((is_plain_value<Values> && ...)) {
        void* cells[sizeof...(Values) + 1];
        if (const Entity entity = try_spawn_plain(world, shape, cells)) [[likely]] {
            [[maybe_unused]] void* const* cell = cells;
            (store_plain(*cell++, static_cast<Values&&>(values)), ...);
            return entity;
        }
    }
    return spawn_general(world, shape, static_cast<Values&&>(values)...);
}

} // namespace varve::detail

// Checks the arguments of a C call, and gives them their C++ types.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <varve/component.hpp>
#include <varve/entity.hpp>
#include <varve/varve.h>

namespace varve::c_api {

// Throws VARVE_ERROR_INVALID_ARGUMENT: "`name` <problem>".
[[noreturn]] void fail_argument(std::string_view name, std::string_view problem);
[[noreturn]] void fail_null(const char* name);
[[noreturn]] void fail_array(const char* name, const void* items, std::size_t count);
[[noreturn]] void fail_constant(const char* name, std::int32_t value);

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) [[unlikely]] {
        fail_null(name);
    }
    return *pointer;
}

inline std::string_view text(const char* string, const char* name) {
    return &required(string, name);
}

// Clears a result, so take it before the other arguments: a failure then leaves it zero.
template <class T>
T& result(T* pointer, const char* name) {
    return required(pointer, name) = T{};
}

// The same for a result that the caller may do without.
template <class T>
void give(T* pointer, T value = {}) noexcept {
    if (pointer != nullptr) {
        *pointer = value;
    }
}

template <class T>
std::span<T> array(T* items, std::size_t count, const char* name) {
    if ((items == nullptr && count != 0) || count > PTRDIFF_MAX / sizeof(T)) [[unlikely]] {
        fail_array(name, items, count);
    }
    return {items, count};
}

void check_reserved(std::span<const std::uint64_t> reserved, const char* name);

// A description that uses only the members that this release knows.
template <class Desc>
const Desc& described(const Desc* desc, const char* name) {
    check_reserved(required(desc, name).reserved, name);
    return *desc;
}

template <class Options>
Options or_defaults(const Options* options, const char* name = "options") {
    return options != nullptr ? described(options, name) : Options{};
}

// What a C constant stands for, where the constants count from zero.
template <class T, std::size_t Count>
const T& meaning(const T (&meanings)[Count], std::int32_t constant, const char* name) {
    if (static_cast<std::size_t>(constant) >= Count) [[unlikely]] {
        fail_constant(name, constant);
    }
    return meanings[constant];
}

// An Entity is its bits, so arrays of them cross without a copy.
static_assert(sizeof(Entity) == sizeof(VarveEntity) && alignof(Entity) == alignof(VarveEntity));

inline Entity to_entity(VarveEntity entity) noexcept {
    return Entity::from_bits(entity);
}

inline std::span<Entity> to_entities(VarveEntity* ids, std::size_t count) {
    return array(reinterpret_cast<Entity*>(ids), count, "ids");
}

inline std::span<const Entity> to_entities(const VarveEntity* ids, std::size_t count) {
    return array(reinterpret_cast<const Entity*>(ids), count, "ids");
}

inline VarveSpan span_of(std::span<const Entity> rows, std::span<void* const> columns) noexcept {
    return {rows.size(), reinterpret_cast<const VarveEntity*>(rows.data()), columns.data()};
}

// The null id must be zero in C. A world checks every id, so any bits are safe to hand it.
inline std::uint64_t null_id_bits() noexcept {
    return std::bit_cast<std::uint64_t>(ComponentId{});
}

inline ComponentId to_id(VarveComponent component) noexcept {
    return std::bit_cast<ComponentId>(component.bits ^ null_id_bits());
}

inline VarveComponent from_id(ComponentId id) noexcept {
    return {std::bit_cast<std::uint64_t>(id) ^ null_id_bits()};
}

inline ComponentValue to_value(const VarveValue& value) noexcept {
    return {to_id(value.component), value.data};
}

// A C array with each item converted. A short one stays on the stack.
template <class T>
class Converted {
public:
    template <class From, class Convert>
    Converted(std::span<const From> items, Convert convert) {
        T* const first = items.size() <= std::size(local_) ? local_ : spill(items.size());
        for (std::size_t at = 0; at < items.size(); ++at) {
            first[at] = convert(items[at]);
        }
        items_ = {first, items.size()};
    }

    Converted(const Converted&) = delete;
    Converted& operator=(const Converted&) = delete;

    [[nodiscard]] std::span<const T> items() const noexcept { return items_; }

private:
    T* spill(std::size_t count) {
        spilled_.resize(count);
        return spilled_.data();
    }

    T local_[16];
    std::vector<T> spilled_;
    std::span<const T> items_;
};

inline Converted<ComponentValue> to_values(const VarveValue* values, std::size_t count) {
    return {array(values, count, "values"), to_value};
}

} // namespace varve::c_api

// Numbers and entities in a register: loads, stores, conversions and arithmetic.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

#include "syntax/tree.hpp"
#include "values/shape.hpp"

namespace varve::detail::script {

// An integer of any width, extended to 64 bits; a double, which is also how an f32 is held; or an
// entity. The code that has one knows which.
struct Scalar {
    [[nodiscard]] static Scalar of(double real) noexcept {
        return {std::bit_cast<std::uint64_t>(real)};
    }
    [[nodiscard]] static Scalar of(std::int64_t integer) noexcept {
        return {static_cast<std::uint64_t>(integer)};
    }
    [[nodiscard]] static Scalar of(bool truth) noexcept { return {truth ? 1U : 0U}; }

    [[nodiscard]] double real() const noexcept { return std::bit_cast<double>(bits); }
    [[nodiscard]] std::int64_t integer() const noexcept { return static_cast<std::int64_t>(bits); }
    [[nodiscard]] Entity entity() const noexcept { return Entity::from_bits(bits); }

    std::uint64_t bits = 0;
};

// Members of packed structs may be misaligned.
template <class T>
[[nodiscard]] T read_as(const void* from) noexcept {
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
}

template <class T>
void write_as(void* to, T value) noexcept {
    std::memcpy(to, &value, sizeof(T));
}

[[nodiscard]] inline Scalar load(const Shape& shape, const void* from) noexcept {
    switch (shape.stored) {
    case TypeKind::boolean:
    case TypeKind::character:
    case TypeKind::u8:
        return {read_as<std::uint8_t>(from)};
    case TypeKind::u16:
        return {read_as<std::uint16_t>(from)};
    case TypeKind::u32:
        return {read_as<std::uint32_t>(from)};
    case TypeKind::i8:
        return Scalar::of(std::int64_t{read_as<std::int8_t>(from)});
    case TypeKind::i16:
        return Scalar::of(std::int64_t{read_as<std::int16_t>(from)});
    case TypeKind::i32:
        return Scalar::of(std::int64_t{read_as<std::int32_t>(from)});
    case TypeKind::f32:
        return Scalar::of(static_cast<double>(read_as<float>(from)));
    default:
        return {read_as<std::uint64_t>(from)};
    }
}

// The value must be one of that shape.
inline void store(const Shape& shape, void* to, Scalar value) noexcept {
    if (shape.is(TypeKind::f32)) {
        write_as(to, static_cast<float>(value.real()));
    } else if (shape.size == sizeof(std::uint64_t)) {
        write_as(to, value.bits);
    } else if (shape.size == sizeof(std::uint32_t)) {
        write_as(to, static_cast<std::uint32_t>(value.bits));
    } else if (shape.size == sizeof(std::uint16_t)) {
        write_as(to, static_cast<std::uint16_t>(value.bits));
    } else {
        write_as(to, static_cast<std::uint8_t>(value.bits));
    }
}

[[nodiscard]] inline bool is_signed(const Shape& shape) noexcept {
    return shape.stored >= TypeKind::i8 && shape.stored <= TypeKind::i64;
}

[[nodiscard]] inline double to_real(Scalar value, const Shape& from) noexcept {
    return from.is_real()    ? value.real()
           : is_signed(from) ? static_cast<double>(value.integer())
                             : static_cast<double>(value.bits);
}

// Between numbers, or from an entity to a bool. A fraction is dropped; a value that the shape
// cannot hold fails.
[[nodiscard]] Scalar convert_scalar(Scalar value, const Shape& from, const Shape& to, Place place);

// Both operands are of `shape`, which is a 64-bit one unless it is f32. Integers wrap around.
[[nodiscard]] Scalar calculate(Operator op, Scalar left, Scalar right, const Shape& shape,
                               Place place);

inline constexpr int usual_precision = 6;

// As an interpolated string shows it.
void append_number(std::string& text, Scalar value, const Shape& shape);
void append_formatted(std::string& text, double value, const Format& format, std::size_t width,
                      int precision);

} // namespace varve::detail::script

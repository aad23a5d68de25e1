// Reading and writing scalars whose kind is known only at run time.
#pragma once

#include <cstdint>
#include <cstring>

#include "node.hpp"

namespace varve::detail {

template <class T>
T load_as(const void* from) noexcept {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

inline bool is_signed(TypeKind kind) noexcept {
    return kind >= TypeKind::i8 && kind <= TypeKind::i64;
}

// That of an enum or a bitmask is its number's.
inline TypeKind storage_kind(const TypeNode& type) noexcept {
    return type.kind == TypeKind::enumeration || type.kind == TypeKind::bitmask
               ? type.element->kind()
               : type.kind;
}

// For any scalar but a string. A signed integer is extended, and all else is taken as its bits.
inline std::uint64_t load_bits(const TypeNode& type, const void* from) noexcept {
    const std::uint64_t bits = type.size == 1   ? load_as<std::uint8_t>(from)
                               : type.size == 2 ? load_as<std::uint16_t>(from)
                               : type.size == 4 ? load_as<std::uint32_t>(from)
                                                : load_as<std::uint64_t>(from);
    const std::uint64_t sign =
        is_signed(storage_kind(type)) ? std::uint64_t{1} << (8 * type.size - 1) : 0;
    return (bits ^ sign) - sign;
}

inline void store_bits(const TypeNode& type, void* to, std::uint64_t bits) noexcept {
    const auto store = [to](auto value) { std::memcpy(to, &value, sizeof value); };
    type.size == 1   ? store(static_cast<std::uint8_t>(bits))
    : type.size == 2 ? store(static_cast<std::uint16_t>(bits))
    : type.size == 4 ? store(static_cast<std::uint32_t>(bits))
                     : store(bits);
}

// Whether an integer type can hold these bits, read as its own sign says.
inline bool holds_bits(const TypeNode& type, std::uint64_t bits) noexcept {
    std::uint64_t cell = 0;
    store_bits(type, &cell, bits);
    return load_bits(type, &cell) == bits;
}

} // namespace varve::detail

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <varve/detail/compiler.hpp>

namespace varve::detail {

using Word = std::uint64_t;

inline constexpr Word all_bits = ~Word{0};

// The bit for `index` within its word.
VARVE_INLINE Word bit(std::size_t index) noexcept {
    return Word{1} << (index % 64);
}

// All 64 bits for any larger count.
VARVE_INLINE Word low_bits(std::size_t count) noexcept {
    return count >= 64 ? all_bits : bit(count) - 1;
}

VARVE_INLINE std::uint32_t lowest_bit(Word word) noexcept {
    return static_cast<std::uint32_t>(std::countr_zero(word));
}

// Spelled out, because std::popcount is a library call on baseline x86-64.
VARVE_INLINE std::uint32_t count_bits(Word word) noexcept {
    word -= (word >> 1U) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2U) & 0x3333333333333333U);
    word = (word + (word >> 4U)) & 0x0f0f0f0f0f0f0f0fU;
    return static_cast<std::uint32_t>((word * 0x0101010101010101U) >> 56U);
}

VARVE_INLINE std::uint32_t count_runs(Word word) noexcept {
    return word != 0 ? count_bits(word & ~(word << 1U)) : 0;
}

// Calls `visit(index)` for each set bit, lowest first.
template <class Visit>
VARVE_INLINE void for_each_bit(Word word, Visit visit) {
    for (; word != 0; word &= word - 1) {
        visit(lowest_bit(word));
    }
}

// Calls `visit(first, count)` for each run of set bits, lowest first.
template <class Visit>
VARVE_INLINE void for_each_run(Word word, Visit visit) {
    while (word != 0) {
        const Word carried = word + (word & (~word + 1));
        const std::uint32_t first = lowest_bit(word);
        visit(first, lowest_bit(carried) - first);
        word &= carried;
    }
}

// Calls `visit(word, mask)` for each word that the bits [first, first + count) fall in.
template <class Visit>
VARVE_INLINE void for_each_word(std::uint32_t first, std::uint32_t count, Visit visit) {
    const std::uint32_t end = first + count;
    for (std::uint32_t at = first; at < end; at = (at | 63U) + 1) {
        visit(at / 64, low_bits(end - at) << (at % 64));
    }
}

// `alignment` is a power of two.
constexpr std::size_t round_up(std::size_t size, std::size_t alignment) noexcept {
    return (size + alignment - 1) & ~(alignment - 1);
}

// Where std::size_t has 32 bits the product may not fit. It is then a size that cannot be
// allocated.
constexpr std::size_t array_bytes(std::size_t count, std::size_t size) noexcept {
    constexpr std::size_t too_many = ~std::size_t{0} << 20U;
    const std::uint64_t bytes = std::uint64_t{count} * size;
    return bytes < too_many ? static_cast<std::size_t>(bytes) : too_many;
}

constexpr std::uint32_t narrow(std::uint64_t number) noexcept {
    return static_cast<std::uint32_t>(number);
}

constexpr std::uint64_t mix(std::uint64_t number) noexcept {
    number *= 0x9e3779b97f4a7c15U;
    return number ^ (number >> 32U);
}

} // namespace varve::detail

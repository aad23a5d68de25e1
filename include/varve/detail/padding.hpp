// Finds which bytes of a trivially copyable type are padding, so that hashes can leave them out.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <varve/detail/compiler.hpp>

namespace varve::detail {

// Sets the padding bytes of the object at `value` to zero.
using ClearPadding = void (*)(void* value);

struct Padding {
    bool known = false;
    ClearPadding clear = nullptr; // Null if there is none.
};

template <class T>
struct BytesOf {
    unsigned char bytes[sizeof(T)];
};

// Reading a padding byte is not a constant expression. Nor is casting a pointer or a union.
template <class T>
constexpr bool read_bytes(std::size_t first, std::size_t end) {
    const auto copy = std::bit_cast<BytesOf<T>>(std::bit_cast<T>(BytesOf<T>{}));
    unsigned sum = 0;
    for (std::size_t at = first; at < end; ++at) {
        sum += copy.bytes[at];
    }
    return sum == 0;
}

template <class T, std::size_t First, std::size_t End>
concept HasValueBytes = requires { typename std::bool_constant<read_bytes<T>(First, End)>; };

// Halving the range keeps the cost low for a large type with little padding.
template <class T, std::size_t First, std::size_t End>
void clear_padding_in([[maybe_unused]] void* value) {
    if constexpr (HasValueBytes<T, First, End>) {
        return;
    } else if constexpr (End - First == 1) {
        static_cast<unsigned char*>(value)[First] = 0;
    } else {
        clear_padding_in<T, First, (First + End) / 2>(value);
        clear_padding_in<T, (First + End) / 2, End>(value);
    }
}

template <class T>
constexpr Padding padding_of() noexcept {
    if constexpr (!std::is_trivially_copyable_v<T>) {
        return {};
    } else if constexpr (std::has_unique_object_representations_v<T>) {
        return {true};
    } else {
#ifdef VARVE_CLEAR_PADDING
        return {true, [](void* value) { VARVE_CLEAR_PADDING(static_cast<T*>(value)); }};
#else
        if constexpr (sizeof(T) <= 16384 && std::is_move_constructible_v<T>) {
            if constexpr (HasValueBytes<T, 0, sizeof(T)>) {
                return {true};
            } else if constexpr (sizeof(T) <= 1024 && HasValueBytes<T, 0, 0>) {
                return {true, &clear_padding_in<T, 0, sizeof(T)>};
            }
        }
        return {};
#endif
    }
}

} // namespace varve::detail

// How alike two names are, for the modules that suggest one in place of another.
#pragma once

#include <cstddef>
#include <string_view>

namespace varve::detail {

// For ASCII only, whatever the locale.
inline char to_lower(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// The bytes to add, drop, change or swap with a neighbour. Case is free. A name of more than 128
// bytes is not compared, and differs in all of them.
[[nodiscard]] std::size_t edit_distance(std::string_view left, std::string_view right) noexcept;

} // namespace varve::detail

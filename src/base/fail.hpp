// Error messages from pieces, put together away from the code that detects the error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <varve/detail/compiler.hpp>
#include <varve/entity.hpp>
#include <varve/error.hpp>

namespace varve::detail {

inline void append_text(std::string& text, std::string_view piece) {
    text += piece;
}

inline void append_text(std::string& text, std::uint64_t number) {
    text += std::to_string(number);
}

inline void append_text(std::string& text, Entity entity) {
    text += "entity " + to_string(entity);
}

template <class... Pieces>
std::string text_of(const Pieces&... pieces) {
    std::string text;
    (append_text(text, pieces), ...);
    return text;
}

// The pieces go by value, so that a caller need not keep them in memory for it.
template <class... Pieces>
// NOLINTNEXTLINE(performance-unnecessary-value-param)
[[noreturn]] VARVE_COLD VARVE_NOINLINE void fail(Errc code, Pieces... pieces) {
    raise(code, text_of(pieces...));
}

// For misuse that cannot be thrown, as in a destructor: calls the error handler and aborts.
[[noreturn]] void abort_with(Errc code, const std::string& message) noexcept;

} // namespace varve::detail

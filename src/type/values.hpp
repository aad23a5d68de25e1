// Making, moving and destroying values of a type that is known only by its description.
#pragma once

#include <cstddef>
#include <cstring>

#include <varve/detail/source.hpp>
#include <varve/detail/type_info.hpp>

#include "base/bytes.hpp"

namespace varve::detail {

inline bool is_mere_bytes(const TypeInfo& type) noexcept {
    const Lifecycle& lifecycle = type.lifecycle;
    return type.movable && lifecycle.copy == nullptr && lifecycle.relocate == nullptr &&
           lifecycle.destroy == nullptr;
}

// Whether `construct` only copies bytes, and so cannot throw.
VARVE_INLINE bool copies_bytes(const TypeInfo& type, const Source& source) noexcept {
    return source.make == nullptr && source.data != nullptr && type.lifecycle.copy == nullptr;
}

// Makes the source's value number `index` in raw memory. Not for tags.
VARVE_INLINE void construct(const TypeInfo& type, void* to, const Source& source,
                            std::size_t index = 0) {
    const Lifecycle& lifecycle = type.lifecycle;
    const void* const from = static_cast<const std::byte*>(source.data) + index * source.step;
    if (copies_bytes(type, source)) [[likely]] {
        copy_bytes(to, from, type.size);
    } else if (source.make != nullptr) {
        source.make(to, from);
    } else if (source.data != nullptr) {
        lifecycle.copy(to, from, lifecycle.context);
    } else if (lifecycle.construct != nullptr) {
        lifecycle.construct(to, lifecycle.context);
    } else {
        std::memset(to, 0, type.size);
    }
}

VARVE_INLINE void destroy(const TypeInfo& type, void* value) noexcept {
    if (type.lifecycle.destroy != nullptr) {
        type.lifecycle.destroy(value, type.lifecycle.context);
    }
}

// Moves a value into raw memory and leaves `from` raw.
VARVE_INLINE void relocate(const TypeInfo& type, void* to, void* from) noexcept {
    if (type.lifecycle.relocate != nullptr) {
        type.lifecycle.relocate(to, from, type.lifecycle.context);
    } else {
        copy_bytes(to, from, type.size);
    }
}

// Puts the value at `from`, which it leaves raw, in place of the one at `to`.
VARVE_INLINE void replace(const TypeInfo& type, void* to, void* from) noexcept {
    destroy(type, to);
    relocate(type, to, from);
}

} // namespace varve::detail

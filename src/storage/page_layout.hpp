// Where the parts of a page sit within its allocation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "storage/component.hpp"
#include "storage/page.hpp"

namespace varve::detail {

struct PageLayout {
    std::size_t size = 0;
    std::size_t alignment = 0;
};

inline bool is_interleaved(const Component& component) noexcept {
    return component.storage == Storage::interleaved && !component.is_tag();
}

// The size of one row of all the interleaved components among these.
std::uint32_t interleaved_stride(std::span<Component* const> components) noexcept;

// With a page, also points its entities and segments into it.
PageLayout lay_out(const Table& table, std::uint32_t capacity, Page* page) noexcept;

} // namespace varve::detail

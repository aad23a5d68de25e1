// Where the parts of pages sit within their allocation: the headers, the entities, then each
// column.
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

// The allocation for `count` pages.
PageLayout lay_out(const Table& table, std::uint32_t capacity, std::uint32_t count) noexcept;

// Makes page `index` of such an allocation, and points its entities and segments at their shares.
Page* place_page(const Page& header, void* memory, std::uint32_t index,
                 std::uint32_t count) noexcept;

} // namespace varve::detail

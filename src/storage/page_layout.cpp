#include "storage/page_layout.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include "storage/table.hpp"

namespace varve::detail {
namespace {

// Long columns are multiples of 4 KiB, so without a gap they would all share cache sets.
constexpr std::size_t stagger = 9 * cache_line;

constexpr std::size_t entity_array = ~std::size_t{0};

std::size_t header_size(const Table& table) noexcept {
    return round_up(sizeof(Page) + table.columns.size() * sizeof(Segment), alignof(Page));
}

// Calls `point(column, offset, stride)` for the entities and for each column.
template <class Point>
PageLayout claim_arrays(const Table& table, std::uint32_t capacity, std::uint32_t count,
                        Point point) noexcept {
    const std::size_t least_alignment = capacity >= 16 ? cache_line : alignof(Page);
    PageLayout layout{count * header_size(table), least_alignment};
    const auto claim = [&](std::size_t stride, std::size_t alignment) {
        alignment = std::max(alignment, stride != 0 ? least_alignment : 1);
        layout.alignment = std::max(layout.alignment, alignment);
        const std::size_t bytes = stride * capacity * count;
        const std::size_t offset = round_up(layout.size, alignment);
        layout.size = offset + bytes + (bytes >= 8192 ? stagger : 0);
        return offset;
    };
    point(entity_array, claim(sizeof(Entity), alignof(Entity)), sizeof(Entity));

    std::size_t shared_stride = 0;
    std::size_t shared_alignment = 0;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const Column& column = table.columns[index];
        const Component& component = *column.component;
        if (is_interleaved(component)) {
            shared_stride = column.stride;
            shared_alignment = std::max(shared_alignment, component.type.alignment);
        } else {
            const std::size_t alignment =
                component.boxed ? alignof(void*) : component.type.alignment;
            point(index, claim(column.stride, alignment), column.stride);
        }
    }

    // The most aligned go first, which leaves no padding between the values of a row.
    std::size_t offset = shared_stride != 0 ? claim(shared_stride, shared_alignment) : 0;
    for (std::size_t alignment = shared_alignment; alignment != 0; alignment /= 2) {
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            const Component& component = *table.columns[index].component;
            if (is_interleaved(component) && component.type.alignment == alignment) {
                point(index, offset, shared_stride);
                offset += component.type.size;
            }
        }
    }
    return layout;
}

} // namespace

std::uint32_t interleaved_stride(std::span<Component* const> components) noexcept {
    std::size_t size = 0;
    std::size_t alignment = 1;
    for (const Component* component : components) {
        if (is_interleaved(*component)) {
            size += component->type.size;
            alignment = std::max(alignment, component->type.alignment);
        }
    }
    return narrow(round_up(size, alignment));
}

PageLayout lay_out(const Table& table, std::uint32_t capacity, std::uint32_t count) noexcept {
    return claim_arrays(table, capacity, count, [](std::size_t, std::size_t, std::size_t) {});
}

Page* place_page(const Page& header, void* memory, std::uint32_t index,
                 std::uint32_t count) noexcept {
    const Table& table = *header.table;
    auto* const start = static_cast<std::byte*>(memory);
    Page* const page = ::new (start + index * header_size(table)) Page(header);
    claim_arrays(table, page->capacity, count,
                 [&](std::size_t column, std::size_t offset, std::size_t stride) {
                     std::byte* const data = start + offset + stride * page->capacity * index;
                     if (column == entity_array) {
                         page->entities = reinterpret_cast<Entity*>(data);
                     } else {
                         std::construct_at(&page->segment(column))->data = data;
                     }
                 });
    return page;
}

} // namespace varve::detail

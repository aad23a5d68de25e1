#include "storage/page_layout.hpp"

#include <algorithm>
#include <memory>

#include "storage/table.hpp"

namespace varve::detail {
namespace {

// Long columns are multiples of 4 KiB, so without a gap they would all share cache sets.
constexpr std::size_t stagger = 9 * cache_line;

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

PageLayout lay_out(const Table& table, std::uint32_t capacity, Page* page) noexcept {
    const std::size_t least_alignment = capacity >= 16 ? cache_line : alignof(Page);
    PageLayout layout{sizeof(Page) + table.columns.size() * sizeof(Segment), least_alignment};
    const auto claim = [&](std::size_t stride, std::size_t alignment) {
        alignment = std::max(alignment, stride != 0 ? least_alignment : 1);
        layout.alignment = std::max(layout.alignment, alignment);
        const std::size_t bytes = stride * capacity;
        const std::size_t offset = round_up(layout.size, alignment);
        layout.size = offset + bytes + (bytes >= 8192 ? stagger : 0);
        return offset;
    };
    const auto point = [&](std::size_t column, std::size_t offset) {
        if (page != nullptr) {
            std::construct_at(&page->segment(column))->data =
                reinterpret_cast<std::byte*>(page) + offset;
        }
    };

    const std::size_t entities = claim(sizeof(Entity), alignof(Entity));
    if (page != nullptr) {
        page->entities = reinterpret_cast<Entity*>(reinterpret_cast<std::byte*>(page) + entities);
    }

    std::size_t shared_stride = 0;
    std::size_t shared_alignment = 0;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const Column& column = table.columns[index];
        const Component& component = *column.component;
        if (is_interleaved(component)) {
            shared_stride = column.stride;
            shared_alignment = std::max(shared_alignment, component.type.alignment);
        } else {
            point(index, claim(column.stride,
                               component.boxed ? alignof(void*) : component.type.alignment));
        }
    }

    // The most aligned go first, which leaves no padding between the values of a row.
    std::size_t offset = shared_stride != 0 ? claim(shared_stride, shared_alignment) : 0;
    for (std::size_t alignment = shared_alignment; alignment != 0; alignment /= 2) {
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            const Component& component = *table.columns[index].component;
            if (is_interleaved(component) && component.type.alignment == alignment) {
                point(index, offset);
                offset += component.type.size;
            }
        }
    }
    return layout;
}

} // namespace varve::detail

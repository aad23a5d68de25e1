#include "storage/component.hpp"

#include <cstring>

#include "base/scope.hpp"
#include "type/component_info.hpp"

namespace varve::detail {
namespace {

void store_box(std::byte* cell, void* box) noexcept {
    *reinterpret_cast<void**>(cell) = box;
}

} // namespace

void Component::replace_value(std::byte* cell, void* value) noexcept {
    if (type.movable) {
        replace(type, value_in(*this, cell), value);
    } else {
        destroy_value(cell);
        store_box(cell, value);
    }
}

void Component::construct_box(std::byte* cell, const Source& source, std::size_t index) {
    pool->reserve(1);
    void* const box = pool->take();
    OnExit undo([&] { pool->give_back(box); });
    construct(type, box, source, index);
    undo.dismiss();
    store_box(cell, box);
}

void Component::adopt_box(std::byte* cell, void* value) noexcept {
    void* box = value;
    if (type.movable) {
        box = pool->take();
        relocate(type, box, value);
    }
    store_box(cell, box);
}

void Component::destroy_value(std::byte* cell) noexcept {
    void* const value = value_in(*this, cell);
    destroy(type, value);
    if (boxed) {
        pool->give_back(value);
        ++*address_epoch;
    }
}

void stamp(const Component& component, Event event, Segment& segment, std::uint32_t row,
           std::uint32_t count, Tick tick) noexcept {
    if (component.stamped[event]) {
        Stamps& stamps = *segment.marks->stamps[event];
        for_each_word(row, count,
                      [&](std::uint32_t block, Word rows) { stamps.raise(block, rows, tick); });
    }
}

void mark_added(const Component& component, Segment& segment, std::uint32_t row,
                std::uint32_t count) noexcept {
    stamp(component, changed_event, segment, row, count, component.clock);
    stamp(component, added_event, segment, row, count, component.clock);
}

void stamp_changed(const ComponentAccess& component, Segment& segment, std::uint32_t row) noexcept {
    const Tick tick = static_cast<const Component&>(component).clock;
    segment.marks->stamps[changed_event]->raise(row / block_rows, bit(row), tick);
}

ComponentInfo Component::describe() const {
    return component_info(type, *this);
}

} // namespace varve::detail

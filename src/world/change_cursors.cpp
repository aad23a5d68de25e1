#include "world/change_cursors.hpp"

#include <algorithm>

#include "world/state.hpp"

namespace varve::detail {
namespace {

ChangeCursors* cursors_of(WorldState& world) {
    return static_cast<ChangeCursors*>(world.resources.write(type_info<ChangeCursors>));
}

Component* component_of(const Store& store, const ChangeCursor& cursor) {
    return cursor.type != nullptr ? store.registry.find(*cursor.type)
                                  : store.registry.find(cursor.name);
}

void list_rows(ChangeCursor& cursor, const Component& component, const Table& table) {
    const std::uint32_t column = table.find_column(component);
    for (Page* page : table.pages()) {
        const Stamps& stamps = *page->segment(column).marks->stamps[cursor.event];
        const Word blocks = stamps.blocks_after(cursor.tick) & low_bits(blocks_for(page->size));
        for_each_bit(blocks, [&](std::uint32_t block) {
            const std::uint32_t first = block * block_rows;
            for_each_bit(
                stamps.rows_after(block, cursor.tick) & low_bits(page->size - first),
                [&](std::uint32_t row) { cursor.unseen.push_back(page->entities[first + row]); });
        });
    }
}

void stamp_rows(WorldState& world, ChangeCursor& cursor) {
    cursor.tick = 0;
    Component& component = *component_of(world, cursor);
    world.add_marks(component);
    world.pages.add_stamps(component, cursor.event);
    cursor.tick = ++component.clock;
    ++component.clock;
    for (const Entity entity : cursor.unseen) {
        const Location at = component.records->find(entity);
        if (const Cell cell = world.cell(component, at); cell.address != nullptr) {
            stamp(component, cursor.event, *cell.segment, at.row(), 1, component.clock);
        }
    }
}

} // namespace

void keep_stamps_for_cursors(WorldState& world) noexcept {
    for (Component* component : world.registry.all()) {
        std::ranges::fill(component->has_cursor, false);
    }
    if (const ChangeCursors* const cursors = cursors_of(world)) {
        for (const ChangeCursor& cursor : cursors->all) {
            if (Component* const component = component_of(world, cursor)) {
                component->has_cursor[cursor.event] = true;
            }
        }
    }
}

void list_unseen_rows(WorldState& world) {
    ChangeCursors* const cursors = cursors_of(world);
    if (cursors == nullptr) {
        return;
    }
    for (ChangeCursor& cursor : cursors->all) {
        const Component* const component = component_of(world, cursor);
        cursor.tick = component != nullptr ? valid_tick(cursor, *component) : 0;
        cursor.unseen.clear();
        if (cursor.tick != 0) {
            for (const Table* table : component->tables) {
                list_rows(cursor, *component, *table);
            }
        }
    }
}

// What the cursors of one component have yet to see is nested, so stamping for the one that is
// furthest behind comes first. Without memory for stamps, a cursor takes every row.
void stamp_unseen_rows(WorldState& world) noexcept {
    ChangeCursors* const cursors = cursors_of(world);
    if (cursors == nullptr) {
        return;
    }
    keep_stamps_for_cursors(world);
    cursors->all.sort([](const ChangeCursor& left, const ChangeCursor& right) {
        return left.unseen.size() > right.unseen.size();
    });
    for (ChangeCursor& cursor : cursors->all) {
        if (cursor.tick != 0) {
            if_memory_allows([&] { stamp_rows(world, cursor); });
        }
    }
}

} // namespace varve::detail

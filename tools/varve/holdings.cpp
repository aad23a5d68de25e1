#include "holdings.hpp"

#include <algorithm>
#include <cstddef>

#include "paths.hpp"

namespace varve::command {

Holdings::Holdings(const World& world, const StateReader& state, const Catalogue& catalogue)
    : world_(world), state_(state), places_(state.slots()) {
    for (const Catalogue::Item& item : catalogue.components) {
        items_.resize(std::max<std::size_t>(items_.size(), item.id.index() + 1));
        items_[item.id.index()] = &item;
    }
    for (std::uint32_t position = 0; position != state.tables().size(); ++position) {
        index_table(position);
    }
    for (const Catalogue::Item& relation : catalogue.relations) {
        index_pairs(relation);
    }
    std::ranges::sort(extras_, {}, &Extra::owner);
    std::ranges::sort(slots_, {}, &Extra::owner);
}

void Holdings::index_table(std::uint32_t position) {
    const StoredTable& table = state_.tables()[position];
    for (std::uint32_t row = 0; row != table.size;) {
        for (const Entity entity : state_.entities(position, row)) {
            if (table.sparse) {
                extras_.push_back({entity, items_[table.components[0].index()],
                                   state_.values(position, 0, row).values});
            } else {
                places_[entity.index()] = {position, row};
            }
            ++row;
        }
    }
}

void Holdings::index_pairs(const Catalogue::Item& relation) {
    const bool is_symmetric = state_.relations().options(relation.id).symmetric;
    state_.relations().each(relation.id, [&](Entity source, Entity target, const void* value) {
        if (relation.id == has_slot_ && world_.owns<Prefab>(source)) {
            slots_.push_back({.owner = target, .target = source});
            return;
        }
        extras_.push_back({source, &relation, value, target});
        if (is_symmetric && source != target) {
            extras_.push_back({target, &relation, value, source});
        }
    });
}

void Holdings::add_to(DumpLine& line, Entity entity) const {
    const auto [table, row] = places_[entity.index()];
    const std::vector<ComponentId>& columns = state_.tables()[table].components;
    for (std::size_t column = 0; column != columns.size(); ++column) {
        add_component(line, *items_[columns[column].index()],
                      state_.values(table, column, row).values);
    }
    for (const Extra& extra : std::ranges::equal_range(extras_, entity, {}, &Extra::owner)) {
        if (extra.target) {
            add_pair(line, extra);
        } else {
            add_component(line, *extra.item, extra.value);
        }
    }
    for (const Extra& slot : std::ranges::equal_range(slots_, entity, {}, &Extra::owner)) {
        line.add_pair("SlotOf", slot.target);
    }
}

void Holdings::add_component(DumpLine& line, const Catalogue::Item& item, const void* value) const {
    if (item.id == prefab_) {
        line.mark_as_prefab();
    } else {
        line.add(item.id == disabled_ ? "Disabled" : item.name, {item.type, value});
    }
}

void Holdings::add_pair(DumpLine& line, const Extra& pair) const {
    if (pair.item->id == has_slot_) {
        if (const Entity slot = world_.prefabs().prefab_of(pair.target)) {
            line.add_pair(path_of(state_, slot), pair.target);
        }
    } else if (pair.item->id != is_a_) {
        line.add_pair(pair.item->name, pair.target, {pair.item->type, pair.value});
    } else if (!is_copied_part(pair.owner, pair.target)) {
        line.add_pair("IsA", pair.target);
    }
}

// Each part of an instance has the prefab's part as its base, which the dump's format does not
// show.
bool Holdings::is_copied_part(Entity entity, Entity base) const {
    const HierarchyView hierarchy = state_.hierarchy();
    return state_.relations().has_direct(hierarchy.parent(entity), is_a_, hierarchy.parent(base)) &&
           state_.names().get(entity) == state_.names().get(base);
}

} // namespace varve::command

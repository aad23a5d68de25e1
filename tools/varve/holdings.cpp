#include "holdings.hpp"

#include <algorithm>
#include <cstddef>

#include "paths.hpp"

namespace varve::command {
namespace {

// The built-in tags and the records of scripts. A type such as flecs.meta.i32 holds a user's value.
bool is_bookkeeping(std::string_view name) noexcept {
    return name.starts_with("flecs.") && !name.starts_with("flecs.meta.");
}

} // namespace

Holdings::Holdings(const World& world, const StateReader& state, const Catalogue& catalogue)
    : world_(world), state_(state), places_(state.slots()) {
    for (const Catalogue::Item& item : catalogue.components) {
        items_.resize(std::max<std::size_t>(items_.size(), item.id.index() + 1));
        items_[item.id.index()] = &item;
        has_pair_values_ = has_pair_values_ || item.name.starts_with('(');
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
    } else if (item.name == "flecs.meta.Definition") {
        line.mark_as_definition();
    } else if (is_template(item)) {
        line.add_value(item.name, {item.type, value});
    } else if (!is_bookkeeping(item.name)) {
        line.add(item.id == disabled_ ? "Disabled" : item.name, {item.type, value});
    }
}

void Holdings::add_pair(DumpLine& line, const Extra& pair) const {
    if (pair.item->id == has_slot_) {
        if (const Entity slot = world_.prefabs().prefab_of(pair.target)) {
            line.add_pair(path_of(state_, slot), pair.target);
        }
    } else if (pair.item->id == is_a_) {
        add_base(line, pair.owner, pair.target);
    } else if (pair.item->name == "flecs.core.DependsOn") {
        line.add_pair("DependsOn", pair.target);
    } else if (is_constant(pair)) {
        line.add_pair(pair.item->name, pair.target);
    } else if (!is_bookkeeping(pair.item->name) && !has_value_beside(pair)) {
        line.add_pair(pair.item->name, pair.target, {pair.item->type, pair.value});
    }
}

// A part of an instance shows the bases of the part that it was made from.
void Holdings::add_base(DumpLine& line, Entity entity, Entity base) const {
    if (!is_copied_part(entity, base)) {
        line.add_pair("IsA", base);
        return;
    }
    for (const Entity above : state_.relations().targets(base, is_a_)) {
        add_base(line, base, above);
    }
}

// A template without props has a value all the same.
bool Holdings::is_template(const Catalogue::Item& item) const {
    return template_ && is_tag(item.type) && world_.owns(world_.names().find(item.name), template_);
}

// As in a script's `(Mood, Calm)`.
bool Holdings::is_constant(const Extra& pair) const {
    return pair.item->type.find_constant(state_.names().get(pair.target)) != nullptr;
}

// As in a script's `(Start, Position): {1, 2}`, whose value is a component named after the pair.
bool Holdings::has_value_beside(const Extra& pair) const {
    if (!has_pair_values_) {
        return false;
    }
    const ComponentId id = world_.find_component('(' + std::string(pair.item->name) + ',' +
                                                 world_.names().path(pair.target) + ')');
    return id && world_.owns(pair.owner, id);
}

// Each part of an instance has the prefab's part as its base, which the dump's format does not
// show.
bool Holdings::is_copied_part(Entity entity, Entity base) const {
    const HierarchyView hierarchy = state_.hierarchy();
    return state_.relations().has_direct(hierarchy.parent(entity), is_a_, hierarchy.parent(base)) &&
           state_.names().get(entity) == state_.names().get(base);
}

} // namespace varve::command

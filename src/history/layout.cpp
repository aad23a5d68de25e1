#include "history/layout.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "type/component_info.hpp"
#include "type/description.hpp"

namespace varve::detail {

ComponentInfo Layout::Type::describe() const {
    return component_info(info, *this);
}

std::uint32_t Layout::TableShape::strip_of(std::uint32_t type) const noexcept {
    const auto found = std::ranges::lower_bound(types, type);
    return found != types.end() && *found == type
               ? static_cast<std::uint32_t>(found - types.begin()) + 1
               : 0;
}

Shared<Layout> Layout::capture(Archive& archive, const Store& store) {
    Shared<Layout> layout = create(archive, 0, archive.account());
    layout->add_types(store);

    // Spans point into these, so they get their final size first.
    std::size_t shapes = 0;
    std::size_t numbers = 0;
    store.for_each_table([&](const Table& table) {
        shapes += is_in_history(table) ? 1U : 0U;
        numbers += is_in_history(table) ? table.columns.size() + table.pages().size() : 0;
    });
    layout->shapes.reserve(shapes);
    layout->numbers_.reserve(numbers);
    layout->pages.resize(store.pages.entries().size());

    for (const Table* table : store.tables.ordered()) {
        layout->add_shape(*table);
    }
    layout->table_count_ = layout->shapes.size();
    for (const Component* component : store.registry.sparse()) {
        if (!component->transient) {
            layout->types[component->id].set = narrow(layout->sets().size());
            layout->add_shape(component->set->table);
        }
    }
    return layout;
}

Layout::Layout(Account& account) noexcept
    : types(&account),
      shapes(&account),
      pages(&account),
      names_(&account),
      offsets_(&account),
      numbers_(&account),
      by_type_(account),
      by_name_(account) {}

bool Layout::has_types_of(const Store& store) const noexcept {
    return std::ranges::equal(
        types, store.registry.all(), [](const Type& type, const Component* now) {
            return type.toggled == now->toggled && type.renames == now->renames;
        });
}

std::uint32_t Layout::find(const TypeInfo& type) const {
    const std::uint32_t* found =
        by_type_.find(type.hash | 1U, [&](std::uint32_t at) { return types[at].origin == &type; });
    if (found == nullptr) {
        found = by_type_.find(type.hash | 1U,
                              [&](std::uint32_t at) { return same_type(*types[at].origin, type); });
    }
    return found != nullptr ? *found : none;
}

std::uint32_t Layout::find(std::string_view name) const {
    std::uint32_t found = none;
    const auto is_second = [&](std::uint32_t at) {
        return types[at].info.name == name && std::exchange(found, at) != none;
    };
    if (by_name_.find(hash_name(name) | 1U, is_second) != nullptr) {
        fail_shared_name(name);
    }
    return found;
}

std::uint32_t Layout::find(ComponentId id) const {
    if (!id || (id.index() < types.size() && types[id.index()].id != id)) {
        fail_foreign_id(id);
    }
    return id.index() < types.size() ? id.index() : none;
}

std::size_t Layout::bytes() const noexcept {
    return allocated() + types.capacity() * sizeof(Type) + shapes.capacity() * sizeof(TableShape) +
           pages.capacity() * sizeof(PageShape) + names_.capacity() +
           (offsets_.capacity() + numbers_.capacity()) * sizeof(std::uint32_t) + by_type_.bytes() +
           by_name_.bytes();
}

void Layout::add_types(const Store& store) {
    std::size_t letters = 0;
    std::size_t fields = 0;
    for (const Component* component : store.registry.all()) {
        letters += component->name.size();
        fields += component->entity_fields.size();
    }
    names_.reserve(letters);
    offsets_.reserve(fields);
    types.reserve(store.registry.all().size());
    for (const Component* component : store.registry.all()) {
        const bool described = component->origin == &component->type;
        Type& type = types.emplace_back(
            Type{component->type, described ? nullptr : component->origin, component->public_id,
                 component->storage, component->named, component->transient, component->toggled});
        type.info.described = nullptr;
        type.schema = component->schema;
        type.renames = component->renames;
        type.info.name = {names_.data() + names_.size(), component->name.size()};
        names_.insert(names_.end(), component->name.begin(), component->name.end());
        const Vector<std::uint32_t>& offsets = component->entity_fields;
        type.on_instantiate = component->on_instantiate;
        type.entity_fields = {offsets_.data() + offsets_.size(), offsets.size()};
        offsets_.insert(offsets_.end(), offsets.begin(), offsets.end());
        by_name_.insert(hash_name(component->name) | 1U, component->id);
        if (!described) {
            by_type_.insert(component->origin->hash | 1U, component->id);
        }
    }
}

void Layout::add_shape(const Table& table) noexcept {
    const std::uint32_t* const first = numbers_.data() + numbers_.size();
    const TableShape& shape = shapes.emplace_back(TableShape{
        {first, table.columns.size()}, {first + table.columns.size(), table.pages().size()}});
    for (const Column& column : table.columns) {
        numbers_.push_back(column.id);
    }
    for (const Page* page : table.pages()) {
        numbers_.push_back(page->id);
        pages[page->id] = {&shape, page->first_row, page->capacity};
    }
}

} // namespace varve::detail

#include "storage/table_set.hpp"

#include <algorithm>

#include "storage/store.hpp"

namespace varve::detail {
namespace {

const Component& component_of(const Component* component) noexcept {
    return *component;
}

const Component& component_of(const Column& column) noexcept {
    return *column.component;
}

template <class Members>
std::uint64_t hash_of(const Members& members) noexcept {
    std::uint64_t hash = 0;
    for (const auto& member : members) {
        hash = mix(hash + component_of(member).id + 1);
    }
    return hash | 1U;
}

} // namespace

TableSet::TableSet(Store& store, Account& account) noexcept
    : store_(store),
      account_(account),
      all_(&account),
      ordered_(&account),
      by_components_(account),
      edges_(account),
      scratch_(&account) {}

TableSet::~TableSet() {
    for (Table* table : all_) {
        account_.dispose(table);
    }
}

Table& TableSet::get(std::span<Component* const> components) {
    const std::uint64_t hash = hash_of(components);
    Table* const* const found = by_components_.find(hash, [components](const Table* table) {
        return std::ranges::equal(table->columns, components, {}, &Column::component);
    });
    return found != nullptr ? **found : create(components, hash);
}

void TableSet::enter_order(Table& table) noexcept {
    if (table.sparse) {
        table.order = table.columns[0].id;
    } else {
        table.order = narrow(ordered_.size());
        ordered_.push_back(&table);
    }
    for (const Column& column : table.columns) {
        column.component->tables.push_back(&table);
    }
}

void TableSet::reorder(std::span<Table* const> tables) noexcept {
    const auto kept =
        static_cast<std::size_t>(std::ranges::mismatch(ordered_, tables).in2 - tables.begin());
    if (kept != ordered_.size()) {
        ++generation_;
        ++store_.plan_epoch;
    }
    for (; ordered_.size() > kept; ordered_.pop_back()) {
        ordered_.back()->order = Table::unordered;
        for (const Column& column : ordered_.back()->columns) {
            column.component->tables.pop_back();
        }
    }
    for (Table* table : tables.subspan(kept)) {
        enter_order(*table);
    }
}

void TableSet::drop_empty() noexcept {
    const auto is_empty = [](const Table* table) { return table->size() == 0; };
    if (std::ranges::none_of(all_, is_empty)) {
        return;
    }
    for (Component* component : store_.registry.all()) {
        component->last_gain = component->last_loss = {};
        if (component->set == nullptr) {
            std::erase_if(component->tables, is_empty);
            component->table_count = component->tables.size();
        }
    }
    std::erase_if(ordered_, is_empty);
    for (Table* table : all_) {
        if (is_empty(table)) {
            account_.dispose(table);
        }
    }

    // Neither list nor map grows here, so nothing is allocated.
    all_ = ordered_;
    by_components_.reset();
    edges_.release();
    for (std::uint32_t index = 0; index < all_.size(); ++index) {
        all_[index]->id = index;
        all_[index]->order = index;
        by_components_.insert(hash_of(all_[index]->columns), all_[index]);
    }
    ++generation_;

    if_memory_allows([this] {
        all_.shrink_to_fit();
        ordered_.shrink_to_fit();
        by_components_.shrink_to_fit();
        for (Component* component : store_.registry.all()) {
            if (component->set == nullptr) {
                component->tables.shrink_to_fit();
            }
        }
    });
}

Edge TableSet::find_edge(const Table& table, Component& component) {
    Table* const* const known = edges_.find(edge_key(table, component));
    Table& target = known != nullptr ? **known : add_edge(table, component);
    const Table& wider = target.columns.size() > table.columns.size() ? target : table;
    return {&table, &target, wider.find_column(component)};
}

Table& TableSet::add_edge(const Table& table, Component& component) {
    scratch_.clear();
    for (const Column& column : table.columns) {
        scratch_.push_back(column.component);
    }
    const auto place = std::ranges::lower_bound(scratch_, component.id, {}, &Component::id);
    if (table.has(component)) {
        scratch_.erase(place);
    } else {
        scratch_.insert(place, &component);
    }
    Table& other = get(scratch_);
    edges_.insert(edge_key(table, component), &other);
    return other;
}

// The lists that a table joins on getting its first row are sized here, as that cannot fail.
Table& TableSet::create(std::span<Component* const> components, std::uint64_t hash) {
    make_room(all_, all_.size() + 1);
    make_room(ordered_, all_.size() + 1);
    for (Component* component : components) {
        make_room(component->tables, component->table_count + 1);
    }
    by_components_.reserve(1);

    Table* const table = account_.create<Table>(store_, components, store_.index.records);
    table->id = narrow(all_.size());
    all_.push_back(table);
    by_components_.insert(hash, table);
    for (Component* component : components) {
        ++component->table_count;
    }
    return *table;
}

} // namespace varve::detail

#include "storage/store.hpp"

#include "base/fail.hpp"
#include "storage/directory.hpp"
#include "storage/permit.hpp"
#include "storage/rows.hpp"

namespace varve::detail {

void Store::add_marks(Component& component) {
    if (!component.marked) {
        pages.add_marks(component);
        for_each_table([&](Table& table) {
            table.marked = table.marked || table.has(component);
            table.plain = table.plain && !table.marked;
        });
    }
}

void Store::tidy() noexcept {
    tidy([](const Table&) { return true; });
}

void Store::shrink() noexcept {
    while (Table* table = untidy) {
        untidy = table->next_untidy_;
        table->untidy_ = false;
    }
    tables.drop_empty();
    for_each_table([](Table& table) { table.shrink(); });
    for (Component* component : registry.all()) {
        shrink_directory(*component);
        if (component->set != nullptr) {
            component->set->records.drop_unused_pages();
        }
        if (component->pool != nullptr) {
            component->pool->trim();
        }
        for (const Event event : {changed_event, added_event}) {
            if (component->stamped[event] && !component->needs_stamps(event)) {
                pages.drop_stamps(*component, event);
            }
        }
    }
    ++address_epoch;
    ++plan_epoch;
}

// Destructors may look at the world, so it shows them no entity whose values could be gone.
void Store::destroy_values() noexcept {
    entities.page_count = 0;
    ++address_epoch;
    for (const Component* component : registry.sparse()) {
        component->set->view.page_count = 0;
    }
    for_each_table([](Table& table) { table.hide_rows(); });
    for (const PageEntry& entry : pages.entries()) {
        if (entry.page != nullptr && !entry.page->table->drops_rows) {
            vacate_rows(*entry.page, 0, entry.page->size);
        }
    }
}

const void* Lookup::read(const ComponentAccess& component, Entity entity) const noexcept {
    const Cell found = cell(component, component.records->find(entity));
    return found.address != nullptr ? value_in(component, found.address) : nullptr;
}

void* Lookup::write(const ComponentAccess& component, Entity entity) noexcept {
    const Location at = component.records->find(entity);
    const Cell found = cell(component, at);
    if (found.address == nullptr) {
        return nullptr;
    }
    mark_written(component, *found.segment, at.row());
    return value_in(component, found.address);
}

const ComponentAccess* Lookup::search_access(const TypeInfo& type) const {
    const auto& store = *static_cast<const Store*>(this);
    return store.ownership.may_read() ? &access_of(store, type) : nullptr;
}

const void* Lookup::search_read(const TypeInfo& type, Entity entity) const {
    const auto& store = *static_cast<const Store*>(this);
    if (!store.ownership.may_read() || (store.guarded && !is_permitted(store, {&type}))) {
        return this;
    }
    return see(access_of(store, type), entity);
}

// The claim may have ended since the search, but this thread's permit is as it was.
void Lookup::fail_undeclared(const TypeInfo& type) const {
    const auto& store = *static_cast<const Store*>(this);
    if (is_permitted(store, {&type})) {
        store.ownership.refuse("read", type.name);
    }
    fail_unpermitted(store, {&type});
}

void* Lookup::search_write(const TypeInfo& type, Entity entity) {
    const auto& store = *static_cast<const Store*>(this);
    check_write(store, type, entity);
    return write(access_of(store, type), entity);
}

Cell Lookup::search_cell(const ComponentAccess& component, Location at) const noexcept {
    if (!at) {
        return {};
    }
    Page& page = *page_entries[at.page()].page;
    const Table& table = *page.table;
    if (component.id < Signature::exact_ids && !table.signature.has_exact(component.id)) {
        return {};
    }
    const std::uint32_t column = table.find_column(component);
    if (column == Table::no_column) {
        return {};
    }
    Segment& segment = page.segment(column);
    return {table.columns[column].cell(segment, at.row()), &segment};
}

void Lookup::fail_missing(const char* verb, const TypeInfo& type, Entity entity) const {
    const Component* const component = static_cast<const Store*>(this)->registry.find(type);
    const std::string_view name = component != nullptr ? component->type.name : type.name;
    if (!entities.find(entity)) {
        fail_dead(verb, name, entity);
    }
    if (component != nullptr && see(*component, entity) != nullptr) {
        fail(Errc::missing_component, "cannot change ", name, " on ", entity,
             ": it shares the value of its prefab. Give it one of its own with set or "
             "prefabs().override.");
    }
    fail(Errc::missing_component, "cannot ", verb, " ", name, " on ", entity,
         ": it has no such component. Check with has or try_get, or add it with set.");
}

void fail_ref(const Lookup* world, const TypeInfo& type, Entity entity) {
    if (world != nullptr) {
        world->fail_missing("get", type, entity);
    }
    fail(Errc::detached, "cannot get ", type.name,
         ": the Ref refers to nothing. Make one with world.ref.");
}

void fail_dead(std::string_view verb, std::string_view object, Entity entity) {
    fail(Errc::dead_entity, "cannot ", verb, " ", object, " on ", entity,
         ": it is not alive. Check with world.alive; an id from Commands::spawn is alive only "
         "after apply.");
}

} // namespace varve::detail

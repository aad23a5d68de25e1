#include "storage/registry.hpp"

#include <algorithm>

#include <varve/limits.hpp>

#include "base/fail.hpp"
#include "base/scope.hpp"
#include "storage/permit.hpp"
#include "type/description.hpp"

namespace varve::detail {
namespace {

std::uint64_t name_key(std::string_view name) noexcept {
    return hash_name(name) | 1U;
}

Vector<std::uint32_t> offsets_of(const ComponentOptions& options,
                                 std::pmr::memory_resource& memory) {
    Vector<std::uint32_t> offsets(&memory);
    for (const EntityField& field : options.entity_fields) {
        offsets.push_back(narrow(field.offset()));
    }
    std::ranges::sort(offsets);
    offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
    return offsets;
}

[[noreturn]] void fail_name_taken(std::string_view name) {
    fail(Errc::invalid_component, "cannot register ", name,
         ": the world has a different component of that name. Choose another name.");
}

} // namespace

bool has_options(const Component& component, const ComponentOptions& options) {
    return component.storage == options.storage && component.transient == options.transient &&
           component.on_instantiate == options.on_instantiate &&
           component.entity_fields ==
               offsets_of(options, *component.entity_fields.get_allocator().resource());
}

Registry::Registry(Store& store, Account& account) noexcept
    : store_(store),
      account_(account),
      types_(account),
      by_name_(account),
      all_(&account),
      sparse_(&account) {
    store.type_slots = types_.slots();
}

Registry::~Registry() {
    for (Component* component : all_) {
        dispose(component);
    }
}

Component* Registry::find(std::string_view name) const {
    Component* found = nullptr;
    const auto is_second = [&](Component* component) {
        return component->name == name && std::exchange(found, component) != nullptr;
    };
    if (by_name_.find(name_key(name), is_second) != nullptr) {
        fail_shared_name(name);
    }
    return found;
}

Component& Registry::add(const TypeInfo& type, const ComponentOptions* options) {
    const ComponentOptions wanted = options != nullptr ? *options : ComponentOptions{};
    Component* component = search(type);
    if (component != nullptr && options != nullptr &&
        (!has_options(*component, wanted) ||
         (!wanted.name.empty() && component->name != wanted.name))) {
        fail(Errc::invalid_component, "cannot change the options of ", component->type.name,
             ": it is already registered. Call world.component before the type's first use.");
    }
    if (type.described == nullptr && !types_.lists(type) &&
        (component == nullptr || (!store_.guarded && store_.ownership.may_write()))) {
        store_.ownership.check_write("register", type.name);
        check_unguarded(store_, "register", type.name);
        reserve_type_slot();
        if (component == nullptr) {
            component = &create(type, wanted);
        }
        types_.insert(type, *component);
    }
    return *component;
}

Component& Registry::add(const ComponentInfo& info) {
    const TypeInfo type = describe(info);
    const ComponentOptions options{info.name, info.storage, info.transient, info.on_instantiate,
                                   info.entity_fields};
    if (Component* existing = find(info.name)) {
        if (existing->type.module != nullptr || !has_options(*existing, options) ||
            !same_description(existing->type, type)) {
            fail_name_taken(info.name);
        }
        if (existing->type.adopted && !info.adopted) {
            store_.ownership.check_write("register", info.name);
            check_unguarded(store_, "register", info.name);
            existing->type.adopted = false;
        }
        return *existing;
    }
    store_.ownership.check_write("register", info.name);
    check_unguarded(store_, "register", info.name);
    return create(type, options);
}

// The entry under the old name stays in the index, where it no longer matches.
void Registry::rename(Component& component, std::string_view name) {
    store_.ownership.check_write("rename", component.name);
    check_unguarded(store_, "rename", component.name);
    if (component.name == name) {
        return;
    }
    if (component.origin != &component.type || name.empty() || is_taken(name, true)) {
        fail(Errc::invalid_component, "cannot rename ", component.name, " to \"", name,
             "\": only a run-time component can be renamed, and only to a name that is free.");
    }
    check_options(component.type, name, component.storage);
    std::pmr::string copy(name, &account_);
    const auto is_same = [&component](const Component* other) { return other == &component; };
    if (by_name_.find(name_key(name), is_same) == nullptr) {
        by_name_.insert(name_key(name), &component);
    }
    component.name.swap(copy);
    component.type.name = component.name;
    ++component.renames;
}

bool Registry::is_taken(std::string_view name, bool named) const {
    const auto clashes = [&](const Component* other) {
        return other->name == name && (named || other->named);
    };
    return by_name_.find(name_key(name), clashes) != nullptr;
}

Component* Registry::search(const TypeInfo& type) const {
    return writable(type.described != nullptr ? type.described : types_.find(type));
}

// An empty name stands for the type's own, which may repeat: distinct types can be spelled alike.
Component& Registry::create(const TypeInfo& type, const ComponentOptions& options) {
    check_options(type, options.name, options.storage);
    check_instantiation(type, options);
    const bool named = !options.name.empty() || type.declared != nullptr;
    const std::string_view name = !options.name.empty() ? options.name : type.name;
    if (is_taken(name, named)) {
        fail_name_taken(name);
    }
    if (all_.size() == limits::components) {
        fail(Errc::limit_reached, "cannot register ", name, ": the world has reached its limit of ",
             limits::components, " component types.");
    }
    make_room(all_, all_.size() + 1);
    make_room(sparse_, sparse_.size() + 1);
    by_name_.reserve(1);

    auto* const component = account_.create<Component>(account_, type, name);
    OnExit undo([&] { dispose(component); });
    component->id = narrow(all_.size());
    component->public_id = {component->id, static_cast<std::uint32_t>(hash_name(name))};
    component->type.described = component;
    component->schema = RetainedSchema(schema_of(type));
    component->named = named;
    component->storage = options.storage;
    component->transient = options.transient;
    component->is_prefab_tag = is_prefab_tag(type);
    component->on_instantiate = options.on_instantiate;
    component->has_bit = options.on_instantiate == OnInstantiate::share ? ~0U : component->id;
    component->entity_fields = offsets_of(options, account_);
    give_storage(*component);
    undo.dismiss();

    all_.push_back(component);
    by_name_.insert(name_key(name), component);
    if (component->set != nullptr) {
        sparse_.push_back(component);
    }
    ++store_.plan_epoch;
    return *component;
}

void Registry::give_storage(Component& component) {
    const TypeInfo& type = component.type;
    component.boxed = component.storage == Storage::stable && !component.is_tag();
    component.cell_size = narrow(component.boxed ? sizeof(void*) : type.size);
    component.moves_as_bytes = component.boxed || type.lifecycle.relocate == nullptr;
    component.drops_cells = !component.boxed && type.lifecycle.destroy == nullptr;
    component.update_plain();
    component.address_epoch = &store_.address_epoch;
    component.records = &store_.entities;
    if (component.boxed) {
        component.pool =
            account_.create<BoxPool>(store_.allocator.stable, type.size, type.alignment);
    }
    if (component.storage == Storage::sparse || component.transient) {
        component.tables.reserve(1);
        component.table_count = 1;
        component.set = account_.create<SparseSet>(store_, store_.allocator.sparse, component);
        component.records = &component.set->view;
        component.sparse = true;
    }
}

void Registry::dispose(Component* component) noexcept {
    if (component->set != nullptr) {
        account_.dispose(component->set);
    }
    if (component->pool != nullptr) {
        account_.dispose(component->pool);
    }
    account_.dispose(component);
}

void Registry::reserve_type_slot() {
    types_.reserve();
    if (!store_.ownership.in_force()) {
        store_.show_type_slots();
    }
}

} // namespace varve::detail

#include "loader.hpp"

#include <algorithm>

#include "conversion_cost.hpp"

namespace varve::detail::io {
namespace {

// About what the core takes, in bytes.
constexpr std::uint64_t bytes_per_slot = 8;
constexpr std::uint64_t bytes_per_index_page = 32768;
constexpr std::uint64_t bytes_per_link = 64;
constexpr std::uint64_t bytes_per_column = 256;
constexpr std::uint64_t bytes_per_component = 2048;

// An upgrade hook may throw.
Result<void> convert_saved(ValueView from, ValueRef to) {
    try {
        return convert(from, to);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return Failure{Errc::incompatible, "upgrading " + to.type().name() + ": " + error.what()};
    }
}

} // namespace

Loader::Old::Old(const StateReader& state)
    : slots(state.slots()), components(state.component_ids()), relations(state.relation_ids()) {
    for (const StoredTable& table : state.tables()) {
        if (!table.sparse) {
            tables.push_back(table.components);
        }
    }
    for (const StoredResource& resource : state.resources()) {
        resources.push_back(resource.type);
    }
}

Loader::Loader(World& world, std::uint64_t max_bytes)
    : budget(max_bytes),
      world_(world),
      old_(StateReader(world)),
      writer_(world),
      binder_(world, old_.components) {}

std::optional<Entry> Loader::known_entry(std::string_view name) const {
    return checked([&] { return binder_.known_entry(name); });
}

std::vector<std::string> Loader::known_names() const {
    std::vector<std::string> names = Type::declared_names();
    for (const ComponentId id : old_.components) {
        names.emplace_back(world_.info(id).name);
    }
    return names;
}

void Loader::bind(std::vector<Entry> entries) {
    budget.charge(entries.size(), bytes_per_component);
    bindings_ = checked([&] { return binder_.bind(std::move(entries)); });
    for (const Binding& binding : bindings_) {
        if (binding.info.adopted) {
            report.unknown.push_back(binding.saved.name);
        } else if (binding.is_converted()) {
            report.converted.push_back(binding.saved.name);
        }
    }
}

const Type& Loader::reading_type(std::size_t entry) const {
    const Binding& binding = bindings_[entry];
    return binding.is_converted() ? binding.saved.type : binding.type;
}

void Loader::reserve_slots(std::uint64_t slots) {
    if (slots > limits::entities) {
        refuse(Errc::limit_reached, "it has " + std::to_string(slots) +
                                        " ids, and a world holds up to " +
                                        std::to_string(limits::entities) + ".");
    }
    budget.charge(slots - std::min(slots, slots_), bytes_per_slot);
    slots_ = std::max(slots_, slots);
    checked([&] { writer_.reserve_slots(static_cast<std::size_t>(slots)); });
}

ComponentId Loader::id_of(std::size_t entry) {
    Binding& binding = bindings_[entry];
    if (binding.id || binding.role == Binding::Role::transient) {
        return binding.id;
    }
    if (binding.role == Binding::Role::schedule ||
        (binding.native && binding.type.kind() <= TypeKind::entity)) {
        refuse_corrupt("it uses " + binding.saved.name + " as a component");
    }
    ComponentInfo info = binding.info;
    info.name = binding.name;
    binding.id = checked([&] {
        return binding.native ? writer_.component(*binding.native, {info.name, info.storage, false,
                                                                    info.on_instantiate})
                              : writer_.component(info);
    });
    return binding.id;
}

ComponentId Loader::relation_of(std::size_t entry) {
    const ComponentId id = id_of(entry);
    Binding& binding = bindings_[entry];
    if (!id || std::exchange(binding.is_defined, true) || !binding.saved.relation) {
        return id;
    }
    if (!std::ranges::binary_search(old_.relations, id)) {
        checked([&] { writer_.define(id, *binding.saved.relation); });
    } else if (world_.relations().options(id).symmetric != binding.saved.relation->symmetric) {
        refuse(Errc::incompatible,
               "the relation " + binding.saved.name +
                   " is symmetric in only one of the file and the world, so pairs would be lost. "
                   "Define it as it was saved.");
    }
    return id;
}

// An index by entity has a page for each part of the slots that it has an entity in.
void Loader::charge_index(std::size_t entry, std::size_t count) {
    std::uint64_t& charged = bindings_[entry].index_bytes;
    const std::uint64_t whole = slots_ * bytes_per_slot + bytes_per_index_page;
    const std::uint64_t more = std::min(count * bytes_per_index_page, whole - charged);
    budget.charge(more, 1);
    charged += more;
}

// Charges go by the rows, and cannot foresee the tables that an entity makes on its way or the
// spare rows of their pages.
void Loader::check_growth() const {
    budget.check(std::max(writer_.reserved(), first_reserved_) - first_reserved_);
}

const void* Loader::adapt(const Column& column, std::span<const Entity> owners,
                          std::optional<ValueArray>& converted) {
    const Binding& binding = bindings_[column.entry];
    budget.charge(owners.size(), binding.type.size());
    const bool is_empty = is_fieldless(binding.saved.type);
    if (!binding.is_converted() && !is_empty) {
        return column.values;
    }
    converted.emplace(binding.type, owners.size());
    const Type& old = binding.saved.type;
    const std::byte nothing{};
    for (std::size_t row = 0; binding.is_converted() && row != owners.size(); ++row) {
        const std::byte* const from =
            is_empty ? &nothing : static_cast<const std::byte*>(column.values) + row * old.size();
        charge_conversion(budget, {old, from}, binding.type);
        if (const Result<void> done = convert_saved({old, from}, (*converted)[row]); !done) {
            const std::string owner =
                owners[row] ? "entity " + to_string(owners[row]) : "a resource";
            refuse(Errc::incompatible, "in " + owner + ", " + done.error().message +
                                           (done.error().message.ends_with('.') ? "" : ".") +
                                           " An upgrade hook can convert it.");
        }
    }
    return converted->data();
}

void Loader::append(std::span<const Entity> ids, std::span<const Column> columns) {
    budget.charge(ids.size(), sizeof(Entity));
    budget.charge(columns.size() + 1, bytes_per_column);
    std::vector<std::optional<ValueArray>> converted(columns.size());
    std::vector<ComponentColumn> own;
    for (std::size_t at = 0; at != columns.size(); ++at) {
        if (const ComponentId id = id_of(columns[at].entry)) {
            if (bindings_[columns[at].entry].info.storage == Storage::sparse) {
                charge_index(columns[at].entry, ids.size());
            }
            own.push_back({id, adapt(columns[at], ids, converted[at]), ids.size()});
        }
    }
    checked([&] { writer_.append(ids, own); });
    check_growth();
}

void Loader::set(std::span<const Entity> ids, const Column& column) {
    const ComponentId id = id_of(column.entry);
    if (!id) {
        return;
    }
    budget.charge(ids.size(), sizeof(Entity));
    charge_index(column.entry, ids.size());
    std::optional<ValueArray> converted;
    const auto* const values = static_cast<const std::byte*>(adapt(column, ids, converted));
    const std::size_t size = bindings_[column.entry].type.size();
    const bool is_sparse = bindings_[column.entry].info.storage == Storage::sparse;
    checked([&] {
        for (std::size_t row = 0; row != ids.size(); ++row) {
            const bool changes_table = !is_sparse && !world_.owns(ids[row], id);
            writer_.set(ids[row], id, values + row * size);
            if (changes_table) {
                check_growth();
            }
        }
    });
}

void Loader::remove(Entity entity, std::size_t entry) {
    if (const ComponentId id = id_of(entry)) {
        checked([&] { writer_.remove(entity, id); });
        check_growth();
    }
}

void Loader::disable(Entity entity, std::size_t entry) {
    if (const ComponentId id = id_of(entry)) {
        checked([&] { writer_.disable(entity, id); });
    }
}

void Loader::relate(Entity source, std::size_t entry, Entity target, const void* value) {
    if (const ComponentId id = relation_of(entry)) {
        budget.charge(1, bytes_per_link);
        charge_index(entry, 2);
        std::optional<ValueArray> converted;
        const void* const own = adapt({entry, value}, {&source, 1}, converted);
        try {
            checked([&] { writer_.relate(source, id, target, own); });
        } catch (const Problem& problem) {
            const std::optional<RelationOptions>& saved = bindings_[entry].saved.relation;
            if (problem.failure.code == Errc::corrupt && saved && !saved->exclusive &&
                world_.alive(source) && world_.alive(target) &&
                world_.relations().options(id).exclusive) {
                refuse(Errc::incompatible,
                       "the relation " + bindings_[entry].saved.name +
                           " is now exclusive, and the pair from " + to_string(source) + " to " +
                           to_string(target) +
                           " would be a second one. Define it as it was saved.");
            }
            throw;
        }
    }
}

void Loader::unrelate(Entity source, std::size_t entry, Entity target) {
    if (const ComponentId id = relation_of(entry)) {
        checked([&] { writer_.unrelate(source, id, target); });
    }
}

void Loader::attach(Entity child, Entity parent) {
    budget.charge(1, bytes_per_link);
    if (const Entity old = world_.hierarchy().parent(child); parent && old && old != parent) {
        refuse_corrupt("it gives entity " + to_string(child) + " a second parent");
    }
    checked([&] { writer_.attach(child, parent); });
}

void Loader::rename(Entity entity, std::string_view name) {
    budget.charge(1, bytes_per_link + 2 * name.size());
    checked([&] { writer_.rename(entity, name); });
}

void Loader::move_to_row(Entity entity, std::size_t row, std::optional<std::size_t> sparse_entry) {
    const ComponentId id = sparse_entry ? id_of(*sparse_entry) : ComponentId{};
    if (!sparse_entry || (id && bindings_[*sparse_entry].info.storage == Storage::sparse)) {
        checked([&] { writer_.move_to_row(entity, row, id); });
    }
}

void Loader::order_tables(std::span<const std::vector<std::size_t>> tables) {
    std::vector<std::vector<ComponentId>> own;
    for (const std::vector<std::size_t>& entries : tables) {
        budget.charge(entries.size() + 4, bytes_per_column);
        std::vector<ComponentId>& ids = own.emplace_back();
        for (const std::size_t entry : entries) {
            if (const ComponentId id = id_of(entry)) {
                ids.push_back(id);
            }
        }
    }
    checked([&] { writer_.order_tables(own); });
}

void Loader::keep_table_order() {
    checked([&] { writer_.order_tables(old_.tables); });
}

// A C++ type needs no component to be a resource, unless that gives it another name.
ValueType Loader::resource_type(std::size_t entry) {
    const Binding& binding = bindings_[entry];
    return binding.native && binding.name.empty() ? *binding.native
                                                  : value_type(world_, id_of(entry));
}

void Loader::set_resource(std::size_t entry, const void* value) {
    const Binding& binding = bindings_[entry];
    if (binding.role == Binding::Role::transient) {
        return;
    }
    const Entity nobody;
    std::optional<ValueArray> converted;
    const void* const own = adapt({entry, value}, {&nobody, 1}, converted);
    if (binding.role == Binding::Role::schedule) {
        schedules_.add(binding.saved.name, {binding.type, own}, budget);
        return;
    }
    const ValueType type = resource_type(entry);
    checked([&] { writer_.set_resource(type, own); });
    std::erase(old_.resources, type);
}

void Loader::remove_resource(std::size_t entry) {
    if (bindings_[entry].role == Binding::Role::component) {
        const ValueType type = resource_type(entry);
        checked([&] { writer_.set_resource(type, nullptr); });
    }
}

void Loader::drop_old_resources() {
    for (const ValueType type : old_.resources) {
        writer_.set_resource(type, nullptr);
    }
}

void Loader::put_schedules() {
    checked([&] {
        schedules_.put(writer_,
                       [this](const std::string& saved) { return binder_.present_name(saved); });
    });
}

} // namespace varve::detail::io

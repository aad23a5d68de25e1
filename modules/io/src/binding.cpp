#include "binding.hpp"

#include <map>
#include <set>

#include "builtins.hpp"
#include "problem.hpp"
#include "schedules.hpp"

namespace varve::detail::io {
namespace {

Binding bind_to_component(const World& world, const Entry& saved, ComponentId id) {
    const ComponentInfo info = world.info(id);
    const ValueType type = value_type(world, id);
    Binding binding{.saved = saved, .type = saved.type, .info = info};
    if (info.transient) {
        binding.role = Binding::Role::transient;
        return binding;
    }
    const std::optional<Entry> own = entry_of(type, info, true);
    if (!own) {
        refuse(Errc::incompatible, "the world's " + std::string(info.name) +
                                       " has no declared fields to load into. Declare it with "
                                       "VARVE_REFLECT or give it a Type, or make it transient.");
    }
    binding.type = own->type;
    binding.native = type.is_native() ? std::optional(type) : std::nullopt;
    binding.id = id;
    return binding;
}

Binding bind_to_native(const World& world, const Entry& saved, ValueType native, const Type& type) {
    if (const ComponentId id = find_component(world, native)) {
        return bind_to_component(world, saved, id);
    }
    return {.saved = saved,
            .type = type,
            .native = native,
            .info = {.storage = saved.storage, .on_instantiate = saved.on_instantiate}};
}

Binding adopt_entry(const Entry& saved) {
    Binding binding{
        .saved = saved, .type = saved.type, .name = saved.name, .info = saved.type.component()};
    binding.info.storage = saved.storage;
    binding.info.on_instantiate = saved.on_instantiate;
    binding.info.adopted = true;
    return binding;
}

// A declared type may have been registered under another name. If nothing else can mean that type,
// the entry gets it.
void bind_renamed(const World& world, std::vector<Binding>& bindings) {
    std::map<std::string_view, std::size_t> users;
    for (const Binding& binding : bindings) {
        ++users[binding.saved.type.name()];
        users[binding.type.name()] += binding.type.name() != binding.saved.type.name() ? 1U : 0U;
    }
    for (Binding& binding : bindings) {
        const Entry saved = binding.saved;
        if (!binding.info.adopted || binding.id || saved.name == saved.type.name() ||
            is_reserved_name(saved.name) || users[saved.type.name()] != 1) {
            continue;
        }
        if (const std::optional<Type> type = find_declared(saved.type.name());
            type && !find_component(world, *type->native())) {
            binding = bind_to_native(world, saved, *type->native(), *type);
            binding.name = saved.name;
        }
    }
}

void check_bindings(const std::vector<Binding>& bindings) {
    std::set<std::string_view> names;
    std::map<std::pair<ComponentId, const Schema*>, const Entry*> targets;
    for (const Binding& binding : bindings) {
        if (!names.insert(binding.saved.name).second) {
            refuse_corrupt("it lists " + binding.saved.name + " twice");
        }
        if (binding.info.adopted && binding.is_converted()) {
            refuse(Errc::incompatible,
                   "the program does not know " + binding.saved.name +
                       ", and the world has it with other fields from an earlier file. Load into a "
                       "new world, so that no field is lost.");
        }
        const Schema* const schema = binding.native ? binding.native->schema() : nullptr;
        if (!binding.id && schema == nullptr) {
            continue;
        }
        if (const auto [other, is_new] = targets.insert({{binding.id, schema}, &binding.saved});
            !is_new) {
            refuse(Errc::incompatible, "it has both " + other->second->name + " and " +
                                           binding.saved.name + ", which are now the one type " +
                                           binding.type.name() + ".");
        }
    }
}

} // namespace

ComponentId Binder::find_by_former_name(const std::string& name) const {
    if (!by_former_name_) {
        by_former_name_.emplace();
        for (const ComponentId id : components_) {
            const std::optional<Type> type = Type::from(world_.info(id).schema);
            for (std::size_t at = 0; type && at != type->former_names().size(); ++at) {
                by_former_name_->emplace(type->former_names()[at], id);
            }
        }
    }
    const auto found = by_former_name_->find(name);
    return found != by_former_name_->end() ? found->second : ComponentId{};
}

std::optional<Binding> Binder::find(const Entry& saved) const {
    if (const Builtin* const builtin = find_builtin(saved.name)) {
        return bind_to_native(world_, saved, builtin->native, builtin->type);
    }
    if (const auto type = is_schedule_name(saved.name) ? schedule_type(saved) : std::nullopt) {
        return Binding{.saved = saved, .type = *type, .role = Binding::Role::schedule};
    }
    if (const ComponentId id = world_.find_component(saved.name)) {
        return bind_to_component(world_, saved, id);
    }
    if (is_reserved_name(saved.name)) {
        return std::nullopt;
    }
    const std::optional<Type> type = find_declared(saved.name);
    if (const ComponentId id = type ? ComponentId{} : find_by_former_name(saved.name)) {
        return bind_to_component(world_, saved, id);
    }
    return type ? std::optional(bind_to_native(world_, saved, *type->native(), *type))
                : std::nullopt;
}

std::vector<Binding> Binder::bind(std::vector<Entry> entries) const {
    std::vector<Binding> bindings;
    bindings.reserve(entries.size());
    for (Entry& saved : entries) {
        check_entry_name(saved);
        saved.type = Type(saved.type.portable());
        std::optional<Binding> known = find(saved);
        bindings.push_back(known ? std::move(*known) : adopt_entry(saved));
    }
    bind_renamed(world_, bindings);
    check_bindings(bindings);
    return bindings;
}

std::optional<Entry> Binder::known_entry(std::string_view name) const {
    const std::optional<Binding> found = find({std::string(name), Type::of<bool>()});
    if (!found || found->role == Binding::Role::transient) {
        return std::nullopt;
    }
    return Entry{std::string(name), found->type.portable(), found->info.storage,
                 found->info.on_instantiate};
}

std::string Binder::present_name(const std::string& saved) const {
    if (world_.find_component(saved)) {
        return saved;
    }
    const std::optional<Binding> found = find({saved, Type::of<bool>()});
    return found && found->id ? std::string(found->info.name) : saved;
}

} // namespace varve::detail::io

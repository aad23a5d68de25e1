#include "binding.hpp"

#include <map>
#include <set>

#include "builtins.hpp"
#include "problem.hpp"
#include "schedules.hpp"

namespace varve::detail::io {
namespace {

Binding bind_to_component(const World& model, const Entry& saved, ComponentId id) {
    const ComponentInfo info = model.info(id);
    const ValueType type = value_type(model, id);
    Binding binding{.saved = saved, .type = saved.type, .info = info, .in_model = id};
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
    binding.name = find_builtin(type) == nullptr || info.name != type.name() ? info.name : "";
    if (info.adopted && binding.is_converted()) {
        refuse(Errc::incompatible,
               "the program does not know " + saved.name +
                   ", and the world has it with other fields from an earlier file. Load into a "
                   "new world, so that no field is lost.");
    }
    return binding;
}

Binding bind_to_native(const World& model, const Entry& saved, ValueType native, const Type& type) {
    if (const ComponentId id = find_component(model, native)) {
        return bind_to_component(model, saved, id);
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
void bind_renamed(const World& model, std::vector<Binding>& bindings) {
    std::map<std::string_view, std::size_t> users;
    for (const Binding& binding : bindings) {
        ++users[binding.saved.type.name()];
        users[binding.type.name()] += binding.type.name() != binding.saved.type.name() ? 1U : 0U;
    }
    for (Binding& binding : bindings) {
        const Entry saved = binding.saved;
        if (!binding.info.adopted || binding.in_model || saved.name == saved.type.name() ||
            users[saved.type.name()] != 1) {
            continue;
        }
        if (const std::optional<Type> type = find_declared(saved.type.name());
            type && !find_component(model, *type->native())) {
            binding = bind_to_native(model, saved, *type->native(), *type);
            binding.name = saved.name;
        }
    }
}

void check_distinct(const std::vector<Binding>& bindings) {
    std::set<std::string_view> names;
    std::map<const Schema*, const Entry*> natives;
    for (const Binding& binding : bindings) {
        if (!names.insert(binding.saved.name).second) {
            refuse_corrupt("it lists " + binding.saved.name + " twice");
        }
        if (!binding.native || binding.native->schema() == nullptr) {
            continue;
        }
        if (const auto [other, is_new] = natives.emplace(binding.native->schema(), &binding.saved);
            !is_new) {
            refuse(Errc::incompatible, "it has both " + other->second->name + " and " +
                                           binding.saved.name + ", which are now the one type " +
                                           binding.type.name() + ".");
        }
    }
}

} // namespace

std::optional<Binding> find_binding(const World& model, const Entry& saved) {
    if (const Builtin* const builtin = find_builtin(saved.name)) {
        return bind_to_native(model, saved, builtin->native, builtin->type);
    }
    if (const auto type = is_schedule_name(saved.name) ? schedule_type(saved) : std::nullopt) {
        return Binding{.saved = saved, .type = *type, .role = Binding::Role::schedule};
    }
    if (const ComponentId id = model.find_component(saved.name)) {
        return bind_to_component(model, saved, id);
    }
    const std::optional<Type> type = find_declared(saved.name);
    return type ? std::optional(bind_to_native(model, saved, *type->native(), *type))
                : std::nullopt;
}

std::vector<Binding> bind_entries(const World& model, std::vector<Entry> entries) {
    std::vector<Binding> bindings;
    bindings.reserve(entries.size());
    for (Entry& saved : entries) {
        check_entry_name(saved);
        saved.type = Type(saved.type.portable());
        std::optional<Binding> known = find_binding(model, saved);
        bindings.push_back(known ? std::move(*known) : adopt_entry(saved));
    }
    bind_renamed(model, bindings);
    check_distinct(bindings);
    return bindings;
}

} // namespace varve::detail::io

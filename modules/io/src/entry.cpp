#include "entry.hpp"

#include <unordered_set>

#include <varve/io.hpp>

#include "problem.hpp"

namespace varve::detail::io {
namespace {

// The recursion is bounded by `limits::type_depth`.
void add_with_parts(const Type& type, std::unordered_set<Type>& seen, std::vector<Type>& list) {
    if (type.kind() <= TypeKind::entity || !seen.insert(type).second) {
        return;
    }
    if (type.kind() == TypeKind::map) {
        add_with_parts(type.key(), seen, list);
    }
    if (type.kind() != TypeKind::structure) {
        add_with_parts(type.element(), seen, list);
    }
    for (const Field& field : type.fields()) {
        add_with_parts(field.type, seen, list);
    }
    list.push_back(type);
}

Type tag_type(std::string_view name) {
    try {
        return Type::structure(name, {});
    } catch (const Error&) {
        refuse(Errc::invalid_name, "the name of a component is empty, too long or not UTF-8: " +
                                       std::string(name.substr(0, 80)));
    }
}

} // namespace

std::optional<Entry> entry_of(ValueType type) {
    const std::optional<SavedType> saved = saved_type(type);
    return saved ? std::optional(Entry{std::string(saved->name), saved->type}) : std::nullopt;
}

std::optional<Entry> entry_of(ValueType type, const ComponentInfo& info, bool is_named) {
    std::optional<Entry> entry = entry_of(type);
    if (entry && type.schema() != nullptr) {
        entry->name = info.name;
    } else if (!entry && info.size == 0 && is_named) {
        entry = {std::string(info.name), tag_type(info.name)};
    }
    if (entry) {
        entry->storage = info.storage;
        entry->on_instantiate = info.on_instantiate;
    }
    return entry;
}

void refuse_undeclared(std::string_view role, std::string_view name, std::string_view other_way) {
    refuse(Errc::invalid_component, std::string(role) + " " + std::string(name) +
                                        " has no declared fields. Declare it with VARVE_REFLECT" +
                                        std::string(other_way) + ".");
}

std::optional<Type> find_declared(std::string_view name) {
    const std::vector<Type> found = Type::declared_as(name);
    if (found.size() > 1) {
        refuse(Errc::incompatible, "the program declares several types as " + std::string(name) +
                                       ". Rename one, or register the right one before the load.");
    }
    return !found.empty() ? std::optional(found[0]) : std::nullopt;
}

void check_entry_name(const Entry& entry) {
    if (entry.name != entry.type.name()) {
        tag_type(entry.name);
    }
}

std::vector<Type> list_types(std::span<const Entry* const> entries) {
    std::unordered_set<Type> seen;
    std::vector<Type> list;
    for (const Entry* entry : entries) {
        add_with_parts(entry->type.portable(), seen, list);
    }
    return list;
}

} // namespace varve::detail::io

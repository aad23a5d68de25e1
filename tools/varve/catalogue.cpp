#include "catalogue.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>

#include <varve/io.hpp>

namespace varve::command {
namespace {

// The types that a file can hold without a declaration go by the names that they have there.
Catalogue::Item item_for(std::string_view name, ValueType type) {
    if (const std::optional<SavedType> saved = saved_type(type)) {
        return {type.schema() != nullptr ? name : saved->name, saved->type};
    }
    if (type.size() != 0) {
        throw Error(Errc::invalid_type, "the fields of " + std::string(name) + " are not known.");
    }
    return {name, Type::structure(name, {})};
}

} // namespace

Catalogue::Catalogue(const StateReader& state) {
    std::map<ComponentId, std::size_t> counts;
    for (const StoredTable& table : state.tables()) {
        for (const ComponentId id : table.components) {
            counts[id] += table.size;
        }
    }
    const auto add = [&state](std::vector<Item>& items, ComponentId id, std::size_t count) {
        Item& item = items.emplace_back(item_for(state.info(id).name, state.type(id)));
        item.id = id;
        item.count = count;
    };
    for (const auto& [id, count] : counts) {
        add(components, id, count);
    }
    for (const ComponentId id : state.relation_ids()) {
        add(relations, id, state.relations().count(id));
    }
    for (const StoredResource& resource : state.resources()) {
        resources.emplace_back(item_for(resource.name, resource.type)).value = resource.value;
    }
    for (std::vector<Item>* items : {&components, &relations, &resources}) {
        std::ranges::sort(*items, {}, &Item::name);
    }
}

std::vector<Type> Catalogue::nested_types() const {
    std::unordered_set<Type> seen;
    std::vector<Type> found;
    const auto add = [&](const Type& type) {
        if (seen.insert(type).second) {
            found.push_back(type);
        }
    };
    for (const std::vector<Item>* items : {&components, &relations, &resources}) {
        std::ranges::for_each(*items, add, &Item::type);
    }
    const auto outermost = static_cast<std::ptrdiff_t>(found.size());
    for (std::size_t at = 0; at != found.size(); ++at) {
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the list grows below.
        const Type type = found[at];
        std::ranges::for_each(type.fields(), add, &Field::type);
        if (type.kind() > TypeKind::structure) {
            add(type.element());
        }
        if (type.kind() == TypeKind::map) {
            add(type.key());
        }
    }
    found.erase(found.begin(), found.begin() + outermost);
    std::erase_if(found, [](const Type& type) {
        return type.kind() < TypeKind::enumeration || type.kind() > TypeKind::structure;
    });
    std::ranges::sort(found, {}, &Type::name);
    return found;
}

bool is_tag(const Type& type) noexcept {
    return type.kind() == TypeKind::structure && type.fields().empty();
}

bool is_generated(std::string_view resource) noexcept {
    return resource == "varve.Clocks" || resource.starts_with("varve.Events:") ||
           resource.starts_with("varve.Local:");
}

} // namespace varve::command

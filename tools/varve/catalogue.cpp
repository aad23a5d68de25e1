#include "catalogue.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_set>

namespace varve::command {
namespace {

// Of what a file can hold, only the built-in tags have no schema.
Type described(ValueType type) {
    const std::optional<Type> known = Type::from(type.schema());
    return known ? *known : Type::structure(type.name(), {});
}

} // namespace

Catalogue::Catalogue(const StateReader& state) {
    std::map<ComponentId, std::size_t> counts;
    for (const StoredTable& table : state.tables()) {
        for (const ComponentId id : table.components) {
            counts[id] += table.size;
        }
    }
    for (const auto& [id, count] : counts) {
        components.push_back({state.info(id).name, described(state.type(id)), id, count});
    }
    for (const ComponentId id : state.relation_ids()) {
        relations.push_back(
            {state.info(id).name, described(state.type(id)), id, state.relations().count(id)});
    }
    for (const StoredResource& resource : state.resources()) {
        resources.push_back(
            {.name = resource.name, .type = described(resource.type), .value = resource.value});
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

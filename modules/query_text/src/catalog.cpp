#include "catalog.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <varve/reflect/type.hpp>

#include "links.hpp"
#include "problem.hpp"

namespace varve::detail::query_text {
namespace {

constexpr std::string_view core_prefix = "flecs.core.";
constexpr std::size_t builtin_count = 6;

// A query may name these although no entity has them.
constexpr std::array<std::string_view, 15> core_names = {
    "Acyclic",   "CanToggle", "DependsOn", "DontFragment", "Exclusive",
    "Final",     "Module",    "OneOf",     "PairIsTag",    "Reflexive",
    "Singleton", "Sparse",    "Symmetric", "Transitive",   "Traversable"};

// Suggestions compare no more entities than this.
constexpr std::size_t most_candidates = 100'000;

bool is_bookkeeping(std::string_view name) noexcept {
    return name.starts_with("flecs.meta.") || name.starts_with("flecs.script.") ||
           name.starts_with("varve.") || (name.starts_with('(') && name.ends_with(')'));
}

std::string last_name_in(std::string_view path) {
    std::string name;
    for (std::size_t at = 0; at < path.size(); ++at) {
        if (path[at] == '.') {
            name.clear();
        } else {
            name += path[path[at] == '\\' && at + 1 < path.size() ? ++at : at];
        }
    }
    return name;
}

std::string as_cpp_name(std::string_view path) {
    std::string name;
    for (const char& letter : path) {
        name += letter == '.' ? std::string_view("::") : std::string_view(&letter, 1);
    }
    return name;
}

// The entity of "#42v3", or null.
Entity entity_numbered(std::string_view text) noexcept {
    const auto read = [](std::string_view digits, std::uint32_t& number) {
        const auto [stop, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), number);
        return error == std::errc() && stop == digits.data() + digits.size();
    };
    const std::size_t split = text.find('v');
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
    return text.starts_with('#') && split != std::string_view::npos &&
                   read(text.substr(1, split - 1), slot) && read(text.substr(split + 1), generation)
               ? Entity::from_bits(std::uint64_t{generation} << 32U | slot)
               : Entity{};
}

} // namespace

Catalog::Catalog(const Subject& state) : subject(state), resources_(state.resources()) {
    const auto add = [this](const char* name, Kind::Role role, ComponentId id) {
        kinds_.push_back({.name = name, .role = role, .id = id, .entity = Entity{}});
        if (id) {
            by_id_[id] = &kinds_.back();
        }
    };
    add("ChildOf", Kind::Role::child_of, {});
    add("IsA", Kind::Role::is_a, subject.find<IsA>());
    add("Prefab", Kind::Role::prefab, subject.find<Prefab>());
    add("Disabled", Kind::Role::disabled, subject.find<Disabled>());
    add("SlotOf", Kind::Role::slot_of, subject.find<HasSlot>());
    add("HasSlot", Kind::Role::bookkeeping, subject.find<HasSlot>());
}

Value Catalog::find(std::string_view name) {
    const Kind* kind = find_kind(name);
    if (const Entity entity = find_entity(name)) {
        if (kind != nullptr && !kind->entity) {
            kind->entity = entity;
        }
        return {entity, kind != nullptr ? kind : kind_of(Value{entity})};
    }
    kind = kind != nullptr ? kind : find_builtin(name);
    kind = kind != nullptr ? kind : find_kind(as_cpp_name(name));
    if (kind == nullptr && !Type::declared_as(name).empty()) {
        kind = &unregistered(name);
    }
    return kind != nullptr ? value_of(*kind) : Value{};
}

Entity Catalog::find_entity(std::string_view path) const {
    const Entity numbered = entity_numbered(path);
    return subject.alive(numbered) ? numbered : subject.names.find(path);
}

const Kind* Catalog::find_builtin(std::string_view name) {
    name.remove_prefix(name.starts_with(core_prefix) ? core_prefix.size() : 0);
    for (std::size_t index = 0; index < builtin_count; ++index) {
        if (kinds_[index].name == name) {
            return &kinds_[index];
        }
    }
    if (const Kind* const kind = find_kind(std::string(core_prefix).append(name))) {
        return kind;
    }
    return std::ranges::find(core_names, name) != core_names.end() ? &unregistered(name) : nullptr;
}

const Kind* Catalog::find_kind(std::string_view name) {
    if (const ComponentId id = subject.find(name)) {
        return &kind_of(id);
    }
    const bool is_resource =
        std::ranges::find(resources_, name, &StoredResource::name) != resources_.end();
    return is_resource ? &unregistered(name) : nullptr;
}

const Kind& Catalog::unregistered(std::string_view name) {
    for (const Kind& kind : kinds_) {
        if (!kind.id && kind.name == name) {
            return kind;
        }
    }
    Kind& kind = kinds_.emplace_back(Kind{std::string(name)});
    const auto resource = std::ranges::find(resources_, name, &StoredResource::name);
    if (resource != resources_.end()) {
        kind.size = resource->type.size();
        kind.schema = resource->type.schema();
        kind.resource = resource->value;
    }
    return kind;
}

const Kind& Catalog::kind_of(ComponentId id) {
    if (const auto known = by_id_.find(id); known != by_id_.end()) {
        return *known->second;
    }
    const ComponentInfo info = subject.info(id);
    const auto resource = std::ranges::find(resources_, id, &StoredResource::component);
    Kind& kind = kinds_.emplace_back(
        Kind{.name = std::string(info.name),
             .role = is_bookkeeping(info.name) ? Kind::Role::bookkeeping : Kind::Role::ordinary,
             .id = id,
             .size = info.size,
             .schema = info.schema,
             .is_shared = info.on_instantiate == OnInstantiate::share,
             .resource = resource != resources_.end() ? resource->value : nullptr});
    if (info.name.starts_with(core_prefix)) {
        kind.name.erase(0, core_prefix.size());
        kind.entity = Entity{};
    }
    by_id_[id] = &kind;
    return kind;
}

const Kind* Catalog::kind_of(Value value) {
    if (value.kind != nullptr || !value.entity) {
        return value.kind;
    }
    if (!by_last_name_) {
        by_last_name_.emplace();
        for (const ComponentId id : subject.component_ids()) {
            by_last_name_->emplace(last_name_in(subject.info(id).name), id);
        }
    }
    const std::string_view name = subject.names.get(value.entity);
    const auto [begin, end] = by_last_name_->equal_range(
        name.empty() ? '#' + to_string(value.entity) : std::string(name));
    for (auto at = begin; at != end; ++at) {
        if (const Kind& kind = kind_of(at->second); value_of(kind).entity == value.entity) {
            return &kind;
        }
    }
    return nullptr;
}

const Kind* Catalog::as_slot(Value value) {
    if (LinkReader(subject).each_target(slot_of(), value.entity, [](Entity) { return false; })) {
        return nullptr;
    }
    return &kinds_.emplace_back(Kind{.name = subject.names.path(value.entity),
                                     .role = Kind::Role::slot,
                                     .id = slot_of().id,
                                     .entity = value.entity});
}

Value Catalog::value_of(const Kind& kind) const {
    if (!kind.entity) {
        kind.entity = subject.names.find(kind.name);
    }
    return {*kind.entity, &kind};
}

bool Catalog::has_trait(Value value, std::string_view tag) const {
    return value.entity && subject.owns(value.entity, subject.find(tag));
}

const std::vector<const Kind*>& Catalog::relations() {
    if (relations_.empty()) {
        relations_.push_back(&child_of());
        for (const ComponentId id : subject.component_ids()) {
            if (subject.relations.count(id) != 0 && kind_of(id).role != Kind::Role::bookkeeping) {
                relations_.push_back(&kind_of(id));
            }
        }
    }
    return relations_;
}

std::string Catalog::suggest(std::string_view name) {
    NearestName nearest(name);
    for (const ComponentId id : subject.component_ids()) {
        if (const Kind& kind = kind_of(id); kind.role == Kind::Role::ordinary) {
            nearest.consider(kind.name);
        }
    }
    for (std::size_t index = 0; index < builtin_count; ++index) {
        nearest.consider(kinds_[index].name);
    }
    for (const StoredResource& resource : resources_) {
        nearest.consider(resource.name);
    }
    for (const std::string& declared : Type::declared_names()) {
        nearest.consider(declared);
    }
    if (!nearest.best().empty()) {
        return nearest.best();
    }

    const std::string last_name = last_name_in(name);
    NearestName nearest_entity(last_name);
    Entity found;
    bool is_exact = false;
    std::size_t seen = 0;
    subject.scan(subject.unhidden({}), [&](std::span<const Entity> entities) {
        for (const Entity entity : entities) {
            const std::string_view own = subject.names.get(entity);
            if (own.empty()) {
                continue;
            }
            is_exact = own == last_name;
            nearest_entity.consider(own);
            found = is_exact || own == nearest_entity.best() ? entity : found;
            if (is_exact || ++seen == most_candidates) {
                return false;
            }
        }
        return true;
    });
    std::string path = subject.names.path(found);
    return path.size() <= limits::name_size ? path : std::string();
}

} // namespace varve::detail::query_text

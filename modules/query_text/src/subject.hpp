#pragma once

#include <vector>

#include <varve/scan.hpp>

namespace varve::detail::query_text {

// The world or the snapshot that a query runs on.
class Subject {
    template <class F>
    decltype(auto) ask(F question) const {
        return world_ != nullptr ? question(*world_) : question(*snapshot_);
    }

public:
    explicit Subject(const World& world) noexcept
        : hierarchy(world.hierarchy()),
          names(world.names()),
          relations(world.relations()),
          world_(&world) {}

    explicit Subject(const Snapshot& snapshot) noexcept
        : hierarchy(snapshot.hierarchy()),
          names(snapshot.names()),
          relations(snapshot.relations()),
          snapshot_(&snapshot) {}

    [[nodiscard]] bool is_snapshot() const noexcept { return snapshot_ != nullptr; }

    [[nodiscard]] std::size_t size() const {
        return ask([](const auto& state) { return state.size(); });
    }

    [[nodiscard]] bool alive(Entity entity) const {
        return ask([&](const auto& state) { return state.alive(entity); });
    }

    // These two accept a null id.
    [[nodiscard]] bool owns(Entity entity, ComponentId id) const {
        return id && ask([&](const auto& state) { return state.owns(entity, id); });
    }

    [[nodiscard]] bool owns_enabled(Entity entity, ComponentId id) const {
        return owns(entity, id) &&
               ask([&](const auto& state) { return state.enabled(entity, id); });
    }

    [[nodiscard]] const void* try_get(Entity entity, ComponentId id) const {
        return ask([&](const auto& state) { return state.try_get(entity, id); });
    }

    [[nodiscard]] const void* try_resource(ComponentId id) const {
        return ask([&](const auto& state) { return state.try_resource(id); });
    }

    // Those that it owns and has enabled.
    [[nodiscard]] std::vector<ComponentId> components(Entity entity) const {
        return ask([&](const auto& state) {
            std::vector<ComponentId> ids;
            for (const ComponentValue value : state.components(entity)) {
                if (state.enabled(entity, value.id)) {
                    ids.push_back(value.id);
                }
            }
            return ids;
        });
    }

    template <class T>
    [[nodiscard]] ComponentId find() const {
        return ask([](const auto& state) { return state.template find_component<T>(); });
    }

    [[nodiscard]] ComponentId find(std::string_view name) const {
        return ask([&](const auto& state) { return state.find_component(name); });
    }

    [[nodiscard]] ComponentInfo info(ComponentId id) const {
        return ask([&](const auto& state) { return state.info(id); });
    }

    [[nodiscard]] std::vector<ComponentId> component_ids() const {
        return ask([](const auto& state) { return state.component_ids(); });
    }

    [[nodiscard]] std::vector<StoredResource> resources() const {
        return ask([](const auto& state) { return resources_of(state); });
    }

    template <class F>
    bool scan(std::span<const Term> terms, const F& callback) const {
        return ask([&](const auto& state) { return varve::scan(state, terms, callback); });
    }

    [[nodiscard]] std::size_t count(std::span<const Term> terms) const {
        return ask([&](const auto& state) { return count_matches(state, terms); });
    }

    // The terms, and whatever else a scan needs to see prefabs and disabled entities too.
    [[nodiscard]] std::vector<Term> unhidden(std::vector<Term> terms) const {
        for (const ComponentId tag : {find<Prefab>(), find<Disabled>()}) {
            if (tag) {
                terms.push_back({tag, Use::optional_read});
            }
        }
        return terms;
    }

    const HierarchyView hierarchy;
    const NamesView names;
    const RelationsView relations;

private:
    const World* world_ = nullptr;
    const Snapshot* snapshot_ = nullptr;
};

} // namespace varve::detail::query_text

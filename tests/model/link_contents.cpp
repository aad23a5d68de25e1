#include "model/link_contents.hpp"

#include <algorithm>

#include "model/links.hpp"
#include "model/operation.hpp"

namespace varve::model {
namespace {

bool holds(EntityRange range, std::span<const Entity> expected) {
    std::size_t count = 0;
    for (const Entity entity : range) {
        if (count == expected.size() || entity != expected[count++]) {
            return false;
        }
    }
    return count == expected.size() && range.size() == count;
}

void compare_pairs(const LinkViews& views, const Model& model, Entity entity, Kind relation) {
    const ComponentId id = views.ids[relation];
    REQUIRE(id, relation);
    const std::vector<Entity> targets = ends(model, entity, relation, Way::targets);
    REQUIRE(holds(views.relations.targets(entity, id), targets), entity, relation, targets);
    const std::vector<Entity> sources = ends(model, entity, relation, Way::sources);
    REQUIRE(holds(views.relations.sources(entity, id), sources), entity, relation, sources);
}

// Every pair of the model is there and the counts agree, so there is no other.
void compare_all_pairs(const LinkViews& views, const Model& model) {
    std::array<std::size_t, has_slot + 1> counts{};
    for (const auto& [slot, being] : model.beings) {
        if (!being.has_pairs()) {
            continue;
        }
        std::array<bool, has_slot + 1> involved{};
        for (const Pair& pair : being.sources) {
            involved[pair.relation] = true;
        }
        for (const Pair& pair : being.targets) {
            involved[pair.relation] = true;
            ++counts[pair.relation];
            const void* value =
                views.relations.try_get(being.id, views.ids[pair.relation], pair.other);
            REQUIRE(value != nullptr && read_number(pair.relation, value) == pair.number, being.id,
                    pair.relation, pair.other);
        }
        for (const Kind relation : all_relations) {
            if (involved[relation]) {
                compare_pairs(views, model, being.id, relation);
            }
        }
    }
    for (const Kind relation : all_relations) {
        const ComponentId id = views.ids[relation];
        REQUIRE((id ? views.relations.count(id) : 0) == counts[relation], relation);
        if (counts[relation] != 0 && model.now % 4 == 0) {
            views.relations.each(id, [&](Entity source, Entity target, const void*) {
                REQUIRE(find_pair(model, source, relation, target), source, relation, target);
                --counts[relation];
            });
            REQUIRE(counts[relation] == 0, relation);
        }
    }
}

void compare_family(const LinkViews& views, const Model& model, const Being& being, Entity other) {
    const Entity entity = being.id;
    const std::vector<Entity> above = ancestors(model, entity);
    const std::vector<Entity> below = subtree(model, entity);
    REQUIRE(holds(views.hierarchy.ancestors(entity), above), entity);
    REQUIRE(holds(views.hierarchy.descendants(entity), std::span(below).subspan(1)), entity);
    REQUIRE(views.hierarchy.depth(entity) == above.size(), entity);
    REQUIRE(views.hierarchy.root(entity) == (above.empty() ? entity : above.back()), entity);
    REQUIRE(views.hierarchy.is_ancestor(other, entity) == (std::ranges::count(above, other) != 0),
            other, entity);
    REQUIRE(views.names.find(views.names.path(entity)) == entity, views.names.path(entity));
    REQUIRE(views.names.find_child(entity, "a") == find_child(model, entity, "a"), entity);
}

void compare_chains(const LinkViews& views, const Model& model, const Being& being, Entity other) {
    const Entity entity = being.id;
    const std::vector<Entity> bases = ends(model, entity, is_a, Way::targets);
    REQUIRE(views.prefabs.prefab_of(entity) == (bases.empty() ? Entity{} : bases.front()), entity);
    REQUIRE(views.prefabs.is_a(entity, other) == leads(model, entity, is_a, other), entity, other);
    if (being.targets.empty()) {
        return;
    }
    if (const auto fillers = ends(model, entity, has_slot, Way::targets); !fillers.empty()) {
        const Entity part = views.prefabs.prefab_of(fillers.front());
        REQUIRE(views.prefabs.slot(entity, part) == (part ? fillers.front() : Entity{}), entity);
    }
    const Kind relation = being.targets.back().relation;
    const ComponentId id = views.ids[relation];
    const std::vector<Entity> targets = reachable(model, entity, relation, Way::targets);
    REQUIRE(views.relations.reachable_targets(entity, id) == targets, entity, relation);
    for (const Entity target : {other, targets.back()}) {
        REQUIRE(views.relations.has(entity, id, target) == leads(model, entity, relation, target),
                entity, relation, target);
    }
}

void compare_dead(const LinkViews& views, Entity entity) {
    REQUIRE(!views.hierarchy.parent(entity) && views.hierarchy.children(entity).empty(), entity);
    REQUIRE(views.names.get(entity).empty() && views.relations.of(entity).empty(), entity);
}

void compare_world(Trial& trial) {
    if (trial.setup.linked) {
        compare_links(LinkViews(trial.world), trial.model);
    }
}

const Comparison link_contents_comparison(compare_world);

} // namespace

void compare_links(const LinkViews& views, const Model& model) {
    compare_all_pairs(views, model);
    // The clock moves the sample from step to step.
    const std::size_t spacing = model.beings.size() / 2 + 1;
    std::size_t position = model.now;
    Entity previous;
    for (const auto& [slot, being] : model.beings) {
        const Entity entity = being.id;
        REQUIRE(views.hierarchy.parent(entity) == being.parent, entity, being.parent);
        REQUIRE(being.children.empty() ? views.hierarchy.children(entity).empty()
                                       : holds(views.hierarchy.children(entity), being.children),
                entity, being.children);
        REQUIRE(views.names.get(entity) == being.name, entity, being.name);
        REQUIRE(being.name.empty() || views.names.find_child(being.parent, being.name) == entity,
                entity, being.name);
        if (position++ % spacing == 0) {
            compare_family(views, model, being, previous);
            compare_chains(views, model, being, previous);
        }
        previous = entity;
    }
    compare_dead(views, model.dead.empty() ? Entity{} : model.dead.back());
}

} // namespace varve::model

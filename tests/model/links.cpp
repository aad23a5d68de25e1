#include "model/links.hpp"

#include <algorithm>
#include <utility>

namespace varve::model {
namespace {

void claim_name(Model& model, Entity entity, Entity parent, const std::string& name) {
    const Entity namesake = name.empty() ? Entity{} : find_child(model, parent, name);
    if (!namesake || namesake == entity) {
        return;
    }
    if (!model.condemned.contains(namesake)) {
        throw Refusal{Errc::duplicate_name};
    }
    model.at(namesake).name.clear();
}

void leave_parent(Model& model, Being& child) {
    if (const Entity parent = std::exchange(child.parent, {})) {
        std::erase(model.at(parent).children, child.id);
    }
}

// A null `next` stands for the end.
void place(Model& model, Being& child, Being& parent, Entity next) {
    if (child.id == parent.id || std::ranges::count(ancestors(model, parent.id), child.id) != 0) {
        throw Refusal{Errc::cycle};
    }
    claim_name(model, child.id, parent.id, child.name);
    leave_parent(model, child);
    child.parent = parent.id;
    parent.children.insert(std::ranges::find(parent.children, next), child.id);
    if (parent.values[prefab] && !child.values[prefab]) {
        model.add(child.id, prefab);
    }
}

// Puts the ends of a pair in the order in which the model keeps them.
void orient(const Model& model, Entity& source, Kind relation, Entity& target) {
    if (model.rules.options(relation).symmetric && target.index() < source.index()) {
        std::swap(source, target);
    }
}

auto is_pair_with(Kind relation, Entity other) {
    return [=](const Pair& pair) { return pair.relation == relation && pair.other == other; };
}

} // namespace

std::vector<Entity> ancestors(const Model& model, Entity entity) {
    std::vector<Entity> found;
    for (const Being* at = model.find(entity); at && at->parent; at = model.find(at->parent)) {
        found.push_back(at->parent);
    }
    return found;
}

std::vector<Entity> subtree(const Model& model, Entity root) {
    std::vector<Entity> found;
    for (std::vector<Entity> open{root}; !open.empty();) {
        const Being* const being = model.find(open.back());
        open.pop_back();
        if (being != nullptr) {
            found.push_back(being->id);
            open.insert(open.end(), being->children.rbegin(), being->children.rend());
        }
    }
    return found;
}

Entity find_child(const Model& model, Entity parent, const std::string& name) {
    if (const Being* const above = model.find(parent)) {
        const auto found = std::ranges::find_if(
            above->children, [&](Entity child) { return model.at(child).name == name; });
        return found != above->children.end() ? *found : Entity{};
    }
    for (const auto& [slot, being] : model.beings) {
        if (!parent && !being.parent && being.name == name) {
            return being.id;
        }
    }
    return {};
}

void attach(Model& model, Entity child, Entity parent) {
    place(model, model.at(child), model.at(parent), {});
}

void attach_before(Model& model, Entity child, Entity sibling) {
    Being& moved = model.at(child);
    const Entity parent = model.at(sibling).parent;
    if (!parent) {
        throw Refusal{Errc::invalid_link};
    }
    Being& above = model.at(parent);
    if (child == sibling) {
        const auto next = std::ranges::find(above.children, child) + 1;
        sibling = next != above.children.end() ? *next : Entity{};
    }
    place(model, moved, above, sibling);
}

bool detach(Model& model, Entity child) {
    Being* const being = model.find(child);
    if (being == nullptr || !being->parent) {
        return false;
    }
    claim_name(model, child, {}, being->name);
    leave_parent(model, *being);
    return true;
}

void reorder(Model& model, Entity parent, std::vector<Entity> order) {
    std::vector<Entity>& children = model.at(parent).children;
    const auto is_condemned = [&](Entity child) { return model.condemned.contains(child); };
    std::erase_if(order, [&](Entity child) { return !model.find(child) || is_condemned(child); });
    std::ranges::copy_if(children, std::back_inserter(order), is_condemned);
    if (!std::ranges::is_permutation(children, order)) {
        throw Refusal{Errc::invalid_link};
    }
    children = order;
}

void set_name(Model& model, Entity entity, const std::string& name) {
    Being& being = model.at(entity);
    claim_name(model, entity, being.parent, name);
    being.name = name;
}

void pass_prefab_tag(Model& model, Entity root) {
    for (const Entity entity : subtree(model, root)) {
        if (std::optional<Value>& tag = model.at(entity).values[prefab]; !tag) {
            ++model.now;
            tag = {.added = model.now, .changed = model.now};
        }
    }
}

std::vector<Entity> ends(const Model& model, Entity entity, Kind relation, Way way) {
    std::vector<Entity> found;
    const Being* const being = model.find(entity);
    if (being == nullptr || !being->has_pairs()) {
        return found;
    }
    const bool symmetric = model.rules.options(relation).symmetric;
    for (const Pair& pair : symmetric || way == Way::targets ? being->targets : being->sources) {
        if (pair.relation == relation) {
            found.push_back(pair.other);
        }
    }
    for (const Pair& pair :
         std::span(being->sources).first(symmetric ? being->sources.size() : 0)) {
        if (pair.relation == relation && pair.other != entity) {
            found.push_back(pair.other);
        }
    }
    return found;
}

std::vector<Entity> reachable(const Model& model, Entity entity, Kind relation, Way way) {
    std::vector<Entity> found = ends(model, entity, relation, way);
    std::set<Entity> seen(found.begin(), found.end());
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const Entity end : ends(model, found[next], relation, way)) {
            if (seen.insert(end).second) {
                found.push_back(end);
            }
        }
    }
    return found;
}

std::vector<Entity> led_to(const Model& model, Entity entity, Kind relation, Way way) {
    return model.rules.options(relation).transitive ? reachable(model, entity, relation, way)
                                                    : ends(model, entity, relation, way);
}

bool leads(const Model& model, Entity source, Kind relation, Entity target) {
    return std::ranges::count(led_to(model, source, relation, Way::targets), target) != 0;
}

Pair* find_pair(Model& model, Entity source, Kind relation, Entity target) {
    return const_cast<Pair*>(find_pair(std::as_const(model), source, relation, target));
}

const Pair* find_pair(const Model& model, Entity source, Kind relation, Entity target) {
    orient(model, source, relation, target);
    const Being* const being = model.find(source);
    if (being == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(being->targets, is_pair_with(relation, target));
    return found != being->targets.end() ? &*found : nullptr;
}

Pair& add_pair(Model& model, Entity source, Kind relation, Entity target) {
    orient(model, source, relation, target);
    Being& from = model.at(source);
    Being& to = model.at(target);
    if (Pair* const pair = find_pair(model, source, relation, target)) {
        return *pair;
    }
    if (const RelationOptions options = model.rules.options(relation); options.exclusive) {
        remove_pairs(model, source, relation, Way::targets);
        remove_pairs(model, options.symmetric ? target : source, relation, Way::targets);
    }
    to.sources.push_back({relation, source});
    return from.targets.emplace_back(Pair{relation, target});
}

void set_pair(Model& model, Entity source, Kind relation, Entity target, int number) {
    Pair& pair = add_pair(model, source, relation, target);
    pair.number = is_tag(relation) ? 0 : number;
    pair.unannounced = false;
}

bool remove_pair(Model& model, Entity source, Kind relation, Entity target) {
    if (find_pair(model, source, relation, target) == nullptr) {
        return false;
    }
    orient(model, source, relation, target);
    std::erase_if(model.at(source).targets, is_pair_with(relation, target));
    std::erase_if(model.at(target).sources, is_pair_with(relation, source));
    return true;
}

std::size_t remove_pairs(Model& model, Entity entity, Kind relation, Way way) {
    const std::vector<Entity> others = ends(model, entity, relation, way);
    for (const Entity other : others) {
        way == Way::targets ? remove_pair(model, entity, relation, other)
                            : remove_pair(model, other, relation, entity);
    }
    return others.size();
}

std::size_t clear_pairs(Model& model, Kind relation) {
    std::size_t removed = 0;
    for (const auto& [slot, being] : model.beings) {
        removed += remove_pairs(model, being.id, relation, Way::targets);
    }
    return removed;
}

void unlink(Model& model, Entity entity) {
    Being& being = model.at(entity);
    leave_parent(model, being);
    while (!being.targets.empty()) {
        remove_pairs(model, entity, being.targets.back().relation, Way::targets);
    }
    while (!being.sources.empty()) {
        remove_pairs(model, entity, being.sources.back().relation, Way::sources);
    }
}

} // namespace varve::model

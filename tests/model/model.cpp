#include "model/model.hpp"

#include <algorithm>

#include "model/links.hpp"
#include "model/matching.hpp"
#include "model/require.hpp"

namespace varve::model {
namespace {

std::uint32_t lowest_free_slot(const Model& model) {
    static const std::uint32_t first_slot = World().spawn().index();
    return model.free_slots.empty() ? first_slot + static_cast<std::uint32_t>(model.newest.size())
                                    : *model.free_slots.begin();
}

// The sources of the entity's pairs in the relations that treat its death so.
std::vector<Entity> dependants(const Model& model, Entity target, OnTargetDestroyed policy) {
    std::vector<Entity> found;
    for (const Kind relation : own_relations) {
        if (model.rules.options(relation).on_target_destroyed == policy) {
            const std::vector<Entity> some = ends(model, target, relation, Way::sources);
            found.insert(found.end(), some.begin(), some.end());
        }
    }
    return found;
}

} // namespace

void Model::issue(Entity id) {
    const std::uint32_t lowest = lowest_free_slot(*this);
    REQUIRE(id.index() == lowest, "issued", id, "while the lowest free slot is", lowest);

    Entity& previous = newest[id.index()];
    REQUIRE(id > previous, "issued", id, "after", previous);
    previous = id;
    free_slots.erase(id.index());
}

void Model::release(Entity id) {
    free_slots.insert(id.index());
    dead.push_back(id);
}

Entity Model::issue_next() {
    const std::uint32_t slot = lowest_free_slot(*this);
    const std::uint64_t generation = newest[slot].generation() + 1;
    free_slots.erase(slot);
    return newest[slot] = Entity::from_bits(generation << 32U | slot);
}

void Model::spawn(Entity id, std::span<const Part> parts) {
    beings[id.index()] = {id};
    for (const Part& part : parts) {
        set(id, part.kind, part.number);
        find(id, part.kind)->enabled = part.enabled;
    }
}

std::set<Entity> Model::doomed_with(std::span<const Entity> ids) const {
    std::set<Entity> doomed;
    for (std::vector<Entity> open(ids.begin(), ids.end()); !open.empty();) {
        const Being* const being = find(open.back());
        open.pop_back();
        if (being != nullptr && doomed.insert(being->id).second) {
            const auto sources = dependants(*this, being->id, OnTargetDestroyed::cascade);
            open.insert(open.end(), sources.begin(), sources.end());
            open.insert(open.end(), being->children.begin(), being->children.end());
        }
    }
    for (const Entity id : doomed) {
        for (const Entity source : dependants(*this, id, OnTargetDestroyed::refuse)) {
            if (!doomed.contains(source)) {
                throw Refusal{Errc::still_targeted};
            }
        }
    }
    return doomed;
}

std::size_t Model::destroy(std::span<const Entity> ids) {
    const std::set<Entity> doomed = doomed_with(ids);
    for (const Entity id : doomed) {
        unlink(*this, id);
    }
    for (const Entity id : doomed) {
        beings.erase(id.index());
        release(id);
    }
    return doomed.size();
}

void Model::set(Entity id, Kind kind, int number) {
    add(id, kind);
    assign(id, kind, number);
}

void Model::add(Entity id, Kind kind) {
    std::optional<Value>& value = find(id)->values[kind];
    if (!value) {
        const Being* const base = owner(*this, *find(id), kind);
        ++now;
        value = {.number = base != nullptr ? base->values[kind]->number : 0,
                 .added = now,
                 .changed = now};
        if (kind == prefab) {
            pass_prefab_tag(*this, id);
        }
    }
    value->enabled = true;
}

void Model::assign(Entity id, Kind kind, int number) {
    Value& value = *find(id, kind);
    value.number = is_tag(kind) ? 0 : number;
    value.changed = ++now;
    value.unannounced = false;
}

void Model::write(Entity id, Kind kind, int number) {
    assign(id, kind, number);
    find(id, kind)->unannounced = true;
}

bool Model::remove(Entity id, Kind kind) {
    if (find(id, kind) == nullptr) {
        return false;
    }
    find(id)->values[kind].reset();
    return true;
}

std::size_t Model::clear(Kind kind) {
    std::size_t removed = 0;
    for (const auto& [slot, being] : beings) {
        removed += remove(being.id, kind) ? 1U : 0U;
    }
    return removed;
}

Being* Model::find(Entity id) {
    return const_cast<Being*>(std::as_const(*this).find(id));
}

const Being* Model::find(Entity id) const {
    const auto found = beings.find(id.index());
    return found != beings.end() && found->second.id == id ? &found->second : nullptr;
}

Value* Model::find(Entity id, Kind kind) {
    Being* const being = find(id);
    return being != nullptr && being->values[kind] ? &*being->values[kind] : nullptr;
}

Being& Model::at(Entity id) {
    return const_cast<Being&>(std::as_const(*this).at(id));
}

const Being& Model::at(Entity id) const {
    const Being* const being = find(id);
    if (being == nullptr) {
        throw Refusal{Errc::dead_entity};
    }
    return *being;
}

std::optional<Errc> Model::error_without(Entity id) {
    return find(id) != nullptr ? std::nullopt : std::optional(Errc::dead_entity);
}

std::optional<Errc> Model::error_without(Entity id, Kind kind) {
    if (find(id, kind) != nullptr) {
        return std::nullopt;
    }
    return error_without(id).value_or(Errc::missing_component);
}

} // namespace varve::model

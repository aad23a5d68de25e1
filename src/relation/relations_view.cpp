#include <varve/relations.hpp>

#include "base/fail.hpp"
#include "relation/link_source.hpp"

namespace varve {

using detail::PairSource;
using detail::Path;

std::vector<ComponentId> RelationsView::of(Entity source) const {
    std::vector<ComponentId> ids;
    for (const PairSource* pairs : links_->all_pairs()) {
        if (pairs->first(links_->link_if_alive(source), detail::source_side) != 0) {
            ids.push_back(pairs->id);
        }
    }
    return ids;
}

bool RelationsView::has(Entity source, ComponentId relation, Entity target) const {
    return leads(links_->pairs(relation), source, target);
}

bool RelationsView::has_direct(Entity source, ComponentId relation, Entity target) const {
    return try_get(source, relation, target) != nullptr;
}

const void* RelationsView::try_get(Entity source, ComponentId relation, Entity target) const {
    return value(links_->pairs(relation), source, target);
}

const void* RelationsView::get(Entity source, ComponentId relation, Entity target) const {
    return required(try_get(source, relation, target), links_->pairs(relation),
                    "an unused relation", source, target);
}

EntityRange RelationsView::targets(Entity source, ComponentId relation) const {
    return EntityRange({links_, links_->pairs(relation), source, Path::targets});
}

EntityRange RelationsView::sources(Entity target, ComponentId relation) const {
    return EntityRange({links_, links_->pairs(relation), target, Path::sources});
}

Entity RelationsView::target(Entity source, ComponentId relation) const {
    return targets(source, relation).front();
}

std::vector<Entity> RelationsView::reachable_targets(Entity source, ComponentId relation) const {
    return reachable({links_, links_->pairs(relation), source, Path::targets});
}

std::vector<Entity> RelationsView::reachable_sources(Entity target, ComponentId relation) const {
    return reachable({links_, links_->pairs(relation), target, Path::sources});
}

std::size_t RelationsView::count(ComponentId relation) const {
    return size_of(links_->pairs(relation));
}

RelationOptions RelationsView::options(ComponentId relation) const {
    const PairSource* const pairs = links_->pairs(relation);
    return pairs != nullptr ? pairs->options : RelationOptions{};
}

const void* RelationsView::required(const void* found, const PairSource* pairs,
                                    std::string_view name, Entity source, Entity target) const {
    if (found != nullptr) [[likely]] {
        return found;
    }
    name = pairs != nullptr ? pairs->name : name;
    for (const Entity end : {source, target}) {
        if (links_->link_if_alive(end) == 0) {
            detail::fail(Errc::dead_entity, "cannot get the pair of ", name, " from ", source,
                         " to ", target, ": ", end, " is not alive. Check with try_get.");
        }
    }
    detail::fail(Errc::missing_component, "cannot get the pair of ", name, " from ", source, " to ",
                 target, ": there is none. Check with try_get, or add it with set.");
}

const PairSource* RelationsView::find(const detail::TypeInfo& type) const {
    return links_->pairs(type);
}

const PairSource* RelationsView::find(ComponentId relation) const {
    return links_->pairs(relation);
}

void RelationsView::visit(const PairSource* pairs, void* closure,
                          void (*call)(void*, Entity, Entity, const void*)) const {
    const std::uint64_t version = pairs != nullptr ? pairs->version : 0;
    std::size_t left = size_of(pairs);
    for (detail::Link link = 1; left != 0; ++link) {
        for (std::uint32_t at = pairs->lists(link).of[detail::source_side].first; at != 0; --left) {
            const detail::Pair pair = pairs->pair(at);
            call(closure, links_->occupant(link), links_->occupant(pair.ends[detail::target_side]),
                 pairs->value(at));
            if (pairs->version != version) {
                detail::fail(Errc::iterating, "a loop over the pairs of ", pairs->name,
                             " cannot go on: its body has added or removed one. Record the change "
                             "in a varve::Commands and apply it after the loop.");
            }
            at = pair.next[detail::source_side];
        }
    }
}

bool RelationsView::leads(const PairSource* pairs, Entity source, Entity target) const {
    return pairs != nullptr && leads_to(*pairs, links_->link_if_alive(source),
                                        links_->link_if_alive(target), links_->scratch());
}

const void* RelationsView::value(const PairSource* pairs, Entity source,
                                 Entity target) const noexcept {
    const std::uint32_t number =
        pairs != nullptr ? pairs->find(links_->link_if_alive(source), links_->link_if_alive(target))
                         : 0;
    return number != 0 ? pairs->value(number) : nullptr;
}

std::vector<Entity> RelationsView::reachable(const detail::Route& route) {
    std::pmr::vector<detail::Link> found(route.links->scratch());
    if (route.pairs != nullptr) {
        find_reachable(*route.pairs, route.links->link_if_alive(route.origin),
                       route.path == Path::targets ? detail::source_side : detail::target_side, 0,
                       found);
    }
    std::vector<Entity> entities;
    entities.reserve(found.size());
    for (const detail::Link link : found) {
        entities.push_back(route.links->occupant(link));
    }
    return entities;
}

std::size_t RelationsView::size_of(const PairSource* pairs) noexcept {
    return pairs != nullptr ? pairs->size() : 0;
}

} // namespace varve

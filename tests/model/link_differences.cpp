#include "model/link_differences.hpp"

#include <algorithm>
#include <tuple>

#include "model/links.hpp"

namespace varve::model {
namespace {

using LinkChange = LinkDifference::Kind;

bool is_reordered(std::vector<Entity> before, std::vector<Entity> after) {
    if (before == after) {
        return false;
    }
    std::erase_if(before, [&](Entity member) { return std::ranges::count(after, member) == 0; });
    std::erase_if(after, [&](Entity member) { return std::ranges::count(before, member) == 0; });
    return before != after;
}

std::vector<Entity> others_in(const std::vector<Pair>& pairs, Kind relation) {
    std::vector<Entity> others;
    for (const Pair& pair : pairs) {
        if (pair.relation == relation) {
            others.push_back(pair.other);
        }
    }
    return others;
}

void list_pairs(const Model& before, const Model& after, Entity entity, Kind relation,
                std::vector<LinkDifference>& list) {
    const auto report = [&](LinkChange change, Entity target = {}) {
        list.push_back({entity, change, registered_name(relation), target});
    };
    // A symmetric pair is listed for its lower end, unless that is not in both.
    const auto is_listed_here = [&](Entity other) {
        return !before.rules.options(relation).symmetric || other.index() >= entity.index() ||
               !before.find(other) || !after.find(other);
    };
    for (const Entity target : ends(before, entity, relation, Way::targets)) {
        const Pair* const is = find_pair(after, entity, relation, target);
        if (is_listed_here(target) &&
            (is == nullptr || is->number != find_pair(before, entity, relation, target)->number)) {
            report(is == nullptr ? LinkChange::pair_removed : LinkChange::pair_changed, target);
        }
    }
    for (const Entity target : ends(after, entity, relation, Way::targets)) {
        if (is_listed_here(target) && find_pair(before, entity, relation, target) == nullptr) {
            report(LinkChange::pair_added, target);
        }
    }
    for (const auto pairs : {&Being::targets, &Being::sources}) {
        if (is_reordered(others_in(before.at(entity).*pairs, relation),
                         others_in(after.at(entity).*pairs, relation))) {
            report(pairs == &Being::targets ? LinkChange::targets_reordered
                                            : LinkChange::sources_reordered);
        }
    }
}

} // namespace

std::vector<LinkDifference> link_differences(const Model& before, const Model& after) {
    std::vector<LinkDifference> list;
    for (const auto& [slot, was] : before.beings) {
        const Being* const is = after.find(was.id);
        if (is == nullptr) {
            continue;
        }
        if (was.parent != is->parent) {
            list.push_back({was.id, LinkChange::parent_changed});
        }
        if (is_reordered(was.children, is->children)) {
            list.push_back({was.id, LinkChange::children_reordered});
        }
        if (was.name != is->name) {
            list.push_back({was.id, LinkChange::name_changed});
        }
        if (was.has_pairs() || is->has_pairs()) {
            for (const Kind relation : all_relations) {
                list_pairs(before, after, was.id, relation, list);
            }
        }
    }
    std::ranges::sort(list, {}, [](const LinkDifference& item) {
        return std::tuple(item.entity.index(), std::string_view(item.relation), item.kind,
                          item.target.index());
    });
    return list;
}

} // namespace varve::model

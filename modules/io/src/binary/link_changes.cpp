// A child or a pair can only be added at the end of its list. So each list keeps what it can of its
// front, and gets the rest afresh.
#include <unordered_set>

#include "binary/changes.hpp"

namespace varve::detail::io {
namespace {

using LinkKind = LinkDifference::Kind;

// The pairs of one relation that are to be added, and those that only have another value.
struct PairSeeds {
    std::vector<StoredPair> added;
    std::vector<StoredPair> changed;
};

void add_pairs_of(const Side& side, ComponentId relation, Entity end,
                  std::vector<StoredPair>& pairs) {
    for (const Entity target : side.reader.relations().targets(end, relation)) {
        pairs.push_back({end, target});
    }
    for (const Entity source : side.reader.relations().sources(end, relation)) {
        pairs.push_back({source, end});
    }
}

// How many of the later children are in place once the moved ones have left the earlier list.
std::size_t count_kept(const Side& before, const Side& after, Entity parent,
                       const std::unordered_set<Entity>& moved) {
    const EntityRange children = after.reader.hierarchy().children(parent);
    auto next = children.begin();
    std::size_t kept = 0;
    for (const Entity child : before.reader.hierarchy().children(parent)) {
        if (next != children.end() && child == *next && !moved.contains(child)) {
            ++next;
            ++kept;
        }
    }
    return kept;
}

std::vector<Entity> named_among(const Side& side, const std::vector<Entity>& entities) {
    std::vector<Entity> named;
    std::ranges::copy_if(entities, std::back_inserter(named), [&side](Entity entity) {
        return !side.reader.names().get(entity).empty();
    });
    std::ranges::sort(named);
    named.erase(std::ranges::unique(named).begin(), named.end());
    return named;
}

void settle_pairs(const Side& before, const Side& after, const Contents::Relation& relation,
                  const PairSeeds& seeds, RelationChanges& changes) {
    const Contents::Relation* const old =
        before.find_relation(after.contents.entries[relation.entry].name);
    changes.written = after.reader.pairs_from(relation.id, seeds.added);
    for (const std::uint32_t number : changes.written) {
        if (const StoredPair pair = after.reader.pair(relation.id, number);
            old != nullptr &&
            before.reader.relations().has_direct(pair.source, old->id, pair.target)) {
            changes.removed.push_back(pair);
        }
    }
    for (const StoredPair& pair : seeds.changed) {
        changes.written.push_back(after.reader.find_pair(relation.id, pair.source, pair.target));
    }
}

// The name that a file has for a relation, by the one that a diff gives.
std::map<std::string_view, std::string> saved_names(const Side& before, const Side& after) {
    std::map<std::string_view, std::string> names;
    for (const Side* side : {&before, &after}) {
        for (const Contents::Relation& relation : side->contents.relations) {
            names.emplace(side->reader.info(relation.id).name,
                          side->contents.entries[relation.entry].name);
        }
    }
    return names;
}

} // namespace

const Contents::Relation* Side::find_relation(std::string_view name) const {
    const auto name_of = [this](const Contents::Relation& one) -> std::string_view {
        return contents.entries[one.entry].name;
    };
    const auto found = std::ranges::lower_bound(contents.relations, name, {}, name_of);
    return found != contents.relations.end() && name_of(*found) == name ? &*found : nullptr;
}

LinkChanges::LinkChanges(const Side& before, const Side& after, const std::vector<Entity>& born,
                         const std::vector<Entity>& erased) {
    std::vector<Entity> renamed;
    std::map<std::string, PairSeeds> seeds;
    const auto relation_names = saved_names(before, after);
    for (const LinkDifference& link : diff_links(before.snapshot, after.snapshot)) {
        if (link.kind == LinkKind::parent_changed || link.kind == LinkKind::name_changed) {
            (link.kind == LinkKind::name_changed ? renamed : detached).push_back(link.entity);
            continue;
        }
        if (link.kind == LinkKind::children_reordered) {
            families[link.entity] = 0;
            continue;
        }
        const std::string& name = relation_names.at(link.relation);
        const StoredPair pair{link.entity, link.target};
        if (link.kind == LinkKind::pair_removed) {
            relations[name].removed.push_back(pair);
        } else if (link.kind == LinkKind::pair_added) {
            seeds[name].added.push_back(pair);
        } else if (link.target) {
            seeds[name].changed.push_back(pair);
        } else {
            add_pairs_of(after, after.find_relation(name)->id, link.entity, seeds[name].added);
        }
    }

    const std::unordered_set<Entity> moved(detached.begin(), detached.end());
    for (const std::vector<Entity>* entities : {&std::as_const(detached), &born}) {
        for (const Entity entity : *entities) {
            if (const Entity parent = after.reader.hierarchy().parent(entity)) {
                families[parent] = 0;
            }
        }
    }
    for (auto& [parent, kept] : families) {
        kept = count_kept(before, after, parent, moved);
    }
    std::ranges::copy_if(erased, std::back_inserter(detached), [&before](Entity entity) {
        return static_cast<bool>(before.reader.hierarchy().parent(entity));
    });
    renamed.insert(renamed.end(), detached.begin(), detached.end());
    renamed.insert(renamed.end(), born.begin(), born.end());
    unnamed = named_among(before, renamed);
    named = named_among(after, renamed);

    for (const Contents::Relation& relation : after.contents.relations) {
        const std::string& name = after.contents.entries[relation.entry].name;
        PairSeeds& own = seeds[name];
        for (const Entity entity : born) {
            add_pairs_of(after, relation.id, entity, own.added);
        }
        if (!own.added.empty() || !own.changed.empty()) {
            settle_pairs(before, after, relation, own, relations[name]);
        }
    }
}

} // namespace varve::detail::io

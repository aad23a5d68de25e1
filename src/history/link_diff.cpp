// Only blocks that the snapshots do not share are read. Two lists are in the same order if each
// member of both has the same nearest predecessor that is in both.
#include "history/link_diff.hpp"

#include <algorithm>
#include <tuple>

namespace varve::detail {

// The pairs of one snapshot that are in blocks which the other does not share. If the other has
// such a pair too, it is among the other's suspects.
struct LinkDiffer::PairSide {
    struct Suspect {
        Entity source;
        Entity target;
        std::uint32_t number = 0;

        auto operator<=>(const Suspect&) const = default;
        [[nodiscard]] auto ends() const noexcept { return std::pair(source, target); }
    };

    // The far end of the nearest pair before this one that the other snapshot has too.
    [[nodiscard]] Link kept_before(std::uint32_t number, Side side) const noexcept {
        do {
            number = relation->pair(number).previous[side];
        } while (std::ranges::binary_search(unmatched, number));
        return number != 0 ? relation->pair(number).ends[opposite(side)] : 0;
    }

    const RelationImage* relation = nullptr;
    std::vector<Suspect> suspects{};        // Sorted.
    std::vector<std::uint32_t> unmatched{}; // Numbers, sorted.
};

void LinkDiffer::compare_tree() {
    for (const std::size_t side : {0U, 1U}) {
        links_[side]->nodes.for_each_beyond(links_[1 - side]->nodes, [&](Link child) {
            const Link parent = links_[side]->node(child).parent;
            if (parent == 0 || !is_in_both(child)) {
                return;
            }
            if (!keeps_parent(child)) {
                report(Kind::parent_changed, child);
            } else if (side == 0 &&
                       kept_sibling_before(0, child) != kept_sibling_before(1, child)) {
                report(Kind::children_reordered, parent);
            }
        });
    }
}

void LinkDiffer::compare_names() {
    for (const std::size_t side : {0U, 1U}) {
        const LinkImage& other = *links_[1 - side];
        for (std::size_t shelf = 0; shelf < NameTable::shelf_count; ++shelf) {
            const ArrayImage& names = links_[side]->shelves[shelf];
            names.for_each_beyond(other.shelves[shelf], [&](std::uint32_t index) {
                const auto& header = names.find<NameHeader>(index);
                if (header.text() != other.name(header.owner)) {
                    report(Kind::name_changed, header.owner);
                }
            });
        }
    }
}

void LinkDiffer::compare_pairs(const RelationImage& before, const RelationImage& after,
                               const ValueHasher& hasher, bool alike) {
    PairSide sides[2] = {find_suspects(0, before, after), find_suspects(1, after, before)};
    std::vector<std::pair<std::uint32_t, std::uint32_t>> matches;
    for (const std::size_t side : {0U, 1U}) {
        PairSide& ours = sides[side];
        const std::vector<PairSide::Suspect>& theirs = sides[1 - side].suspects;
        for (const PairSide::Suspect& suspect : ours.suspects) {
            const auto match =
                std::ranges::lower_bound(theirs, suspect.ends(), {}, &PairSide::Suspect::ends);
            if (match == theirs.end() || match->ends() != suspect.ends()) {
                ours.unmatched.push_back(suspect.number);
                report_pair(side == 0 ? Kind::pair_removed : Kind::pair_added, side, *ours.relation,
                            ours.relation->pair(suspect.number));
            } else if (side == 0) {
                matches.emplace_back(suspect.number, match->number);
            }
        }
        std::ranges::sort(ours.unmatched);
    }
    for (const auto& [was, is] : matches) {
        const Pair& pair = before.pair(was);
        if (const auto kind = compare_values(hasher, alike, before.value(was), after.value(is))) {
            report_pair(*kind == Difference::Kind::changed ? Kind::pair_changed
                                                           : Kind::pair_unknown,
                        0, before, pair);
        }
        for (const Side side : {source_side, target_side}) {
            if (sides[0].kept_before(was, side) != sides[1].kept_before(is, side)) {
                report(side == source_side ? Kind::targets_reordered : Kind::sources_reordered,
                       pair.ends[side], before.name);
            }
        }
    }
}

std::vector<LinkDifference> LinkDiffer::finish() {
    std::ranges::sort(found_, {}, [](const LinkDifference& one) {
        return std::tuple(one.entity.index(), std::string_view(one.relation), one.kind,
                          one.target.index());
    });
    found_.erase(std::ranges::unique(found_).begin(), found_.end());
    return std::move(found_);
}

bool LinkDiffer::is_in_both(Link link) const noexcept {
    return links_[0]->occupant(link) == links_[1]->occupant(link);
}

// For a slot that has a parent on at least one side.
bool LinkDiffer::keeps_parent(Link child) const noexcept {
    const Link parent = links_[0]->node(child).parent;
    return parent == links_[1]->node(child).parent && is_in_both(child) && is_in_both(parent);
}

Link LinkDiffer::kept_sibling_before(std::size_t side, Link child) const noexcept {
    do {
        child = links_[side]->node(child).previous;
    } while (child != 0 && !keeps_parent(child));
    return child;
}

LinkDiffer::PairSide LinkDiffer::find_suspects(std::size_t side, const RelationImage& ours,
                                               const RelationImage& theirs) const {
    PairSide found{&ours};
    const auto add = [&](std::uint32_t index) {
        const Pair& pair = ours.pair(index + 1);
        found.suspects.push_back({links_[side]->occupant(pair.ends[source_side]),
                                  links_[side]->occupant(pair.ends[target_side]), index + 1});
    };
    ours.pairs.for_each_beyond(theirs.pairs, add);
    ours.values.for_each_beyond(theirs.values, add);
    std::ranges::sort(found.suspects);
    found.suspects.erase(std::ranges::unique(found.suspects).begin(), found.suspects.end());
    return found;
}

void LinkDiffer::report_pair(Kind kind, std::size_t side, const RelationImage& relation,
                             const Pair& pair) {
    const bool turned = relation.options.symmetric && !is_in_both(pair.ends[source_side]);
    const Side own = turned ? target_side : source_side;
    report(kind, pair.ends[own], relation.name, links_[side]->occupant(pair.ends[opposite(own)]));
}

void LinkDiffer::report(Kind kind, Link link, std::string_view relation, Entity target) {
    if (is_in_both(link)) {
        found_.push_back({links_[0]->occupant(link), kind, std::string(relation), target});
    }
}

} // namespace varve::detail

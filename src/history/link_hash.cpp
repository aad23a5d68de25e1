// A list is hashed as who follows whom in it, which says nothing of where its records are kept.
#include "history/link_hash.hpp"

#include <algorithm>

#include "history/value_hasher.hpp"

namespace varve::detail {
namespace {

// They keep one kind of link from standing for another.
enum Seed : std::uint8_t { child_seed = 1, name_seed, pair_seed };

std::uint64_t join(Link high, Link low) noexcept {
    return std::uint64_t{high} << 32U | low;
}

std::uint64_t hash_node(const TreeNode& node, Link link) noexcept {
    return node.parent != 0
               ? absorb(absorb(seed_for(child_seed), join(link, node.parent)), node.previous)
               : 0;
}

std::uint64_t hash_name_cell(const std::byte* cell) noexcept {
    const auto& header = *reinterpret_cast<const NameHeader*>(cell);
    return absorb(absorb(seed_for(name_seed), header.owner), hash_name(header.text()));
}

// A pair is written whenever it gets another predecessor, so its block's hash never goes stale.
template <class Pairs>
std::uint64_t hash_pair(const Pairs& pairs, std::uint32_t number, const ValueHasher* values) {
    const Pair& pair = pairs.pair(number);
    const auto before = [&](Side side) {
        return pair.previous[side] != 0 ? pairs.pair(pair.previous[side]).ends[opposite(side)] : 0;
    };
    const std::uint64_t ends =
        absorb(seed_for(pair_seed), join(pair.ends[source_side], pair.ends[target_side]));
    const std::uint64_t hash = absorb(ends, join(before(source_side), before(target_side)));
    return values != nullptr ? absorb(hash, values->hash_one(pairs.value(number))) : hash;
}

std::uint64_t hash_relation(const PairSource& pairs, std::uint64_t sum) noexcept {
    return pairs.size() != 0 ? absorb(hash_name(pairs.name), sum) : 0;
}

template <class HashOf>
std::uint64_t sum_cells(std::size_t first, std::size_t end, HashOf hash_of) {
    std::uint64_t sum = 0;
    for (std::size_t index = first; index < end; ++index) {
        sum += hash_of(narrow(index));
    }
    return sum;
}

// The sum of `hash_of(index)` over an array of this size.
template <class HashOf>
std::uint64_t rehash(ArrayTrack& track, std::size_t size, HashOf hash_of) {
    for (std::size_t word = 0; word < track.unhashed.size(); ++word) {
        for_each_bit(track.unhashed[word], [&](std::uint32_t position) {
            const std::size_t block = word * 64 + position;
            grow_to(track.block_hashes, block + 1);
            const std::uint64_t hash =
                sum_cells(block * block_rows, std::min(size, (block + 1) * block_rows), hash_of);
            track.hash += hash - std::exchange(track.block_hashes[block], hash);
        });
        track.unhashed[word] = 0;
    }
    return track.hash;
}

std::uint64_t rehash_pairs(RelationTrack& track, Account& scratch) {
    const Relation& relation = *track.relation;
    Vector<Word>& unhashed = track.pairs.unhashed;
    grow_to(unhashed, track.values.unhashed.size());
    for (std::size_t word = 0; word < track.values.unhashed.size(); ++word) {
        unhashed[word] |= std::exchange(track.values.unhashed[word], 0);
    }
    if (std::ranges::all_of(unhashed, [](Word blocks) { return blocks == 0; })) {
        return track.pairs.hash;
    }
    const ValueHasher values(relation.component.type, &scratch);
    return rehash(track.pairs, relation.size(), [&](std::uint32_t index) {
        return hash_pair(relation, index + 1, relation.component.is_tag() ? nullptr : &values);
    });
}

} // namespace

std::uint64_t rehash_links(LinkTracker& tracker, Account& scratch) {
    const Tree& tree = tracker.links.tree;
    std::uint64_t sum = rehash(tracker.nodes, tree.nodes.size(),
                               [&tree](Link link) { return hash_node(tree.nodes[link], link); });
    for (std::size_t shelf = 0; shelf < tracker.shelves.size(); ++shelf) {
        if (const PagedArray* const names = tracker.links.names.shelves[shelf]) {
            sum += rehash(tracker.shelves[shelf], names->size(), [names](std::uint32_t index) {
                return hash_name_cell(names->cell(index));
            });
        }
    }
    for (RelationTrack& track : tracker.relations) {
        sum += hash_relation(*track.relation, rehash_pairs(track, scratch));
    }
    return sum;
}

std::uint64_t hash_links(const LinkImage& links) {
    std::uint64_t sum = sum_cells(
        0, links.nodes.size(), [&links](Link link) { return hash_node(links.node(link), link); });
    for (const ArrayImage& names : links.shelves) {
        sum += sum_cells(0, names.size(), [&names](std::uint32_t index) {
            return hash_name_cell(names.cell(index));
        });
    }
    for (const RelationImage& relation : links.relations) {
        const ValueHasher values(*relation.type, links.scratch());
        const auto hash_of = [&](std::uint32_t index) {
            return hash_pair(relation, index + 1, relation.type->size != 0 ? &values : nullptr);
        };
        sum += hash_relation(relation, sum_cells(0, relation.size(), hash_of));
    }
    return sum;
}

} // namespace varve::detail

#include "history/link_image.hpp"

#include <algorithm>

#include <varve/limits.hpp>

#include "history/image.hpp"

namespace varve::detail {

// It is never destroyed, because other statics may still use snapshots.
const RelationImage& RelationImage::empty() noexcept {
    alignas(RelationImage) static std::byte memory[sizeof(RelationImage)];
    static const RelationImage* const image = ::new (memory) RelationImage;
    return *image;
}

std::uint32_t RelationImage::find_stored(Link source, Link target) const noexcept {
    const Chain& outgoing = lists(source).of[source_side];
    const Chain& incoming = lists(target).of[target_side];
    const Side side = outgoing.size <= incoming.size ? source_side : target_side;
    std::uint32_t number = side == source_side ? outgoing.first : incoming.first;
    while (number != 0) {
        const Pair& found = pair(number);
        if (found.ends[source_side] == source && found.ends[target_side] == target) {
            break;
        }
        number = found.next[side];
    }
    return number;
}

Entity LinkImage::occupant(Link link) const noexcept {
    const Record record = link != 0 ? Image::record(owner_.index, link - 1) : Record{};
    return record.location ? entity_at(link - 1, record.generation) : Entity{};
}

std::string_view LinkImage::name(Link link) const noexcept {
    const NamePlace place = places.find<NamePlace>(link);
    return place.shelf != 0 ? shelves[place.shelf - 1].find<NameHeader>(place.index).text()
                            : std::string_view();
}

// It reads the siblings or the names of that size, whichever are fewer. Roots are in no list.
Link LinkImage::find_child(Link parent, std::string_view wanted) const noexcept {
    if (wanted.empty() || wanted.size() > limits::name_size) {
        return 0;
    }
    const ArrayImage& shelf = shelves[NameTable::shelf_for(wanted.size())];
    if (parent != 0 && node(parent).children.size <= shelf.size()) {
        Link child = node(parent).children.first;
        while (child != 0 && name(child) != wanted) {
            child = node(child).next;
        }
        return child;
    }
    const std::uint32_t hash = NameTable::hash_of(parent, wanted);
    for (std::uint32_t index = 0; index < shelf.size(); ++index) {
        const auto& header = shelf.find<NameHeader>(index);
        if (header.hash == hash && header.text() == wanted && node(header.owner).parent == parent) {
            return header.owner;
        }
    }
    return 0;
}

const PairSource* LinkImage::pairs(const TypeInfo& type) const {
    return relation(owner_.layout->find(type));
}

const PairSource* LinkImage::pairs(ComponentId id) const {
    return relation(owner_.layout->find(id));
}

std::vector<const PairSource*> LinkImage::all_pairs() const {
    std::vector<const PairSource*> all;
    all.reserve(relations.size());
    for (const RelationImage& one : relations) {
        all.push_back(&one);
    }
    return all;
}

const RelationImage* LinkImage::relation(std::uint32_t type) const noexcept {
    const auto found = std::ranges::lower_bound(
        relations, type, {}, [](const RelationImage& one) { return one.id.index(); });
    return found != relations.end() && found->id.index() == type ? &*found : nullptr;
}

const RelationImage& LinkImage::relation_or_empty(std::uint32_t type) const noexcept {
    const RelationImage* const found = relation(type);
    return found != nullptr ? *found : RelationImage::empty();
}

std::size_t LinkImage::bytes_beyond(const LinkImage& other) const noexcept {
    std::size_t bytes = relations.capacity() * sizeof(RelationImage) +
                        nodes.bytes_beyond(other.nodes) + places.bytes_beyond(other.places);
    for (std::size_t shelf = 0; shelf < NameTable::shelf_count; ++shelf) {
        bytes += shelves[shelf].bytes_beyond(other.shelves[shelf]);
    }
    for (const RelationImage& ours : relations) {
        const RelationImage& theirs = other.relation_or_empty(ours.id.index());
        bytes += ours.ends.bytes_beyond(theirs.ends) + ours.pairs.bytes_beyond(theirs.pairs) +
                 ours.values.bytes_beyond(theirs.values);
    }
    return bytes;
}

} // namespace varve::detail

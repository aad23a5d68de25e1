#include "history/link_tracker.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "history/image.hpp"

namespace varve::detail {

void ArrayTrack::collect(PagedArray& array) {
    const std::span<Word> dirty = array.dirty();
    grow_to(unsaved, dirty.size());
    for (std::size_t page = 0; page < dirty.size(); ++page) {
        if (dirty[page] != 0) {
            forget_hashes(array, page, dirty[page]);
            unsaved[page] |= std::exchange(dirty[page], 0);
            any_unsaved = true;
        }
    }
}

void ArrayTrack::forget_hashes(const PagedArray& array, std::size_t page, Word blocks) {
    const std::size_t first = page * array.rows_per_page() / block_rows;
    grow_to(unhashed, first / 64 + 1);
    unhashed[first / 64] |= (blocks & low_bits(blocks_for(array.rows_per_page()))) << (first % 64);
}

void ArrayTrack::rebase() noexcept {
    if (std::exchange(any_unsaved, false)) {
        std::ranges::fill(unsaved, 0);
    }
}

LinkTracker::LinkTracker(Links& tracked, Account& account) noexcept
    : links(tracked),
      nodes(account),
      places(account),
      shelves(&account),
      relations(&account),
      account_(account) {}

void LinkTracker::collect() {
    collect(nodes, links.tree.nodes);
    collect(places, links.names.places);
    for (std::size_t shelf = 0; shelf < NameTable::shelf_count; ++shelf) {
        if (PagedArray* const array = links.names.shelves[shelf]) {
            while (shelves.size() <= shelf) {
                shelves.emplace_back(account_);
            }
            collect(shelves[shelf], *array);
        }
    }
    make_room(relations, links.relations().size());
    auto track = relations.begin();
    for (Relation* relation : links.relations()) {
        if (track == relations.end() || track->relation != relation) {
            track = relations.emplace(track, account_, *relation);
        }
        collect(track->ends, relation->ends);
        collect(track->pairs, relation->pairs);
        collect(track->values, relation->values);
        ++track;
    }
}

void LinkTracker::collect(ArrayTrack& track, PagedArray& array) {
    if (!array.dirty().empty()) {
        track.collect(array);
        any_unsaved_ = any_unsaved_ || track.any_unsaved;
    }
}

void LinkTracker::capture(Archive& archive, Image& image, const Image* base) const {
    const auto update = [&](const PagedArray& array, const ArrayTrack& track,
                            const ArrayImage& before) {
        return base != nullptr && !track.any_unsaved
                   ? before
                   : ArrayImage::capture(archive, array, before, track.unsaved);
    };
    const LinkImage& old = (base != nullptr ? *base : Image::blank()).links;
    LinkImage& made = image.links;
    made.nodes = update(links.tree.nodes, nodes, old.nodes);
    made.places = update(links.names.places, places, old.places);
    for (std::size_t shelf = 0; shelf < shelves.size(); ++shelf) {
        if (const PagedArray* const array = links.names.shelves[shelf]) {
            made.shelves[shelf] = update(*array, shelves[shelf], old.shelves[shelf]);
        }
    }
    made.relations.reserve(relations.size());
    for (const RelationTrack& track : relations) {
        const Relation& relation = *track.relation;
        if (relation.values.size() != 0 && !relation.component.type.copyable) {
            fail(Errc::invalid_component, "cannot take a snapshot: the pairs of ", relation.name,
                 " cannot be copied. Make the type copyable, or remove its pairs first.");
        }
        const RelationImage& before = old.relation_or_empty(relation.component.id);
        RelationImage& copy = made.relations.emplace_back();
        copy.type = &image.layout->types[relation.component.id].info;
        copy.options = relation.options;
        copy.id = relation.id;
        copy.name = copy.type->name;
        copy.ends = update(relation.ends, track.ends, before.ends);
        copy.pairs = update(relation.pairs, track.pairs, before.pairs);
        copy.values = update(relation.values, track.values, before.values);
        copy.indexed = relation.index.size();
        made.is_a = &relation == links.is_a() ? &copy : made.is_a;
    }
}

void LinkTracker::rebase() noexcept {
    any_unsaved_ = false;
    nodes.rebase();
    places.rebase();
    std::ranges::for_each(shelves, &ArrayTrack::rebase);
    for (RelationTrack& track : relations) {
        track.ends.rebase();
        track.pairs.rebase();
        track.values.rebase();
    }
}

} // namespace varve::detail

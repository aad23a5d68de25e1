#include "history/link_plan.hpp"

#include <algorithm>
#include <cstring>

#include "history/value_plan.hpp"

namespace varve::detail {
namespace {

HashIndex::Entry entry_of_name(const std::byte* cell, std::uint32_t /*position*/) noexcept {
    const auto& header = *reinterpret_cast<const NameHeader*>(cell);
    return {header.hash, header.owner};
}

HashIndex::Entry entry_of_pair(const std::byte* cell, std::uint32_t position) noexcept {
    const auto& pair = *reinterpret_cast<const Pair*>(cell);
    return Relation::is_indexed(pair) ? Relation::entry_for(pair, position + 1)
                                      : HashIndex::Entry{};
}

// Whether `entry` is one, and is not `other`.
bool is_beyond(HashIndex::Entry entry, HashIndex::Entry other) noexcept {
    return entry.number != 0 && (entry.number != other.number || entry.hash != other.hash);
}

} // namespace

LinkPlan::~LinkPlan() {
    for (const Job& job : jobs_) {
        for (std::size_t index = 0; index < job.staged_count; ++index) {
            destroy(job.type(), job.staged + index * job.type().size);
        }
    }
}

void LinkPlan::prepare(const Image& image, const Image* base,
                       std::span<Component* const> components) {
    has_base_ = base != nullptr;
    const LinkImage& old = (has_base_ ? *base : Image::blank()).links;
    Links& links = tracker_.links;
    for (std::size_t shelf = 0; shelf < NameTable::shelf_count; ++shelf) {
        if (image.links.shelves[shelf].size() != 0) {
            links.names.reserve(shelf, 0);
        }
    }
    // The shelves and relations that are new need tracks.
    tracker_.collect();

    add({&links.tree.nodes, Shape::map, &links.tree.version}, tracker_.nodes, image.links.nodes,
        old.nodes);
    prepare_names(image.links, old);
    for (RelationTrack& track : tracker_.relations) {
        // With a base, the ids are the same in the snapshot as in the world.
        const Component& component = track.relation->component;
        const std::uint32_t type =
            has_base_ ? component.id
                      : narrow(static_cast<std::size_t>(std::ranges::find(components, &component) -
                                                        components.begin()));
        prepare_relation(track, image.links.relation_or_empty(type), old.relation_or_empty(type));
    }
}

// Every entry leaves before any arrives, so an index never holds more than before or after.
void LinkPlan::commit() noexcept {
    for (const Job& job : jobs_) {
        vacate(job);
    }
    for (const Job& job : jobs_) {
        index_arrivals(job);
    }
    for (Job& job : jobs_) {
        fill(job);
    }
}

void LinkPlan::prepare_names(const LinkImage& image, const LinkImage& base) {
    NameTable& names = tracker_.links.names;
    add({&names.places, Shape::map}, tracker_.places, image.places, base.places);
    std::size_t total = 0;
    for (std::size_t shelf = 0; shelf < NameTable::shelf_count; ++shelf) {
        if (names.shelves[shelf] != nullptr) {
            add({names.shelves[shelf], Shape::list, nullptr, &names.index, &entry_of_name},
                tracker_.shelves[shelf], image.shelves[shelf], base.shelves[shelf]);
            total += image.shelves[shelf].size();
        }
    }
    names.index.reserve(total);
}

void LinkPlan::prepare_relation(RelationTrack& track, const RelationImage& image,
                                const RelationImage& base) {
    Relation& relation = *track.relation;
    add({&relation.ends, Shape::map}, track.ends, image.ends, base.ends);
    add({&relation.pairs, Shape::list, &relation.version, &relation.index, &entry_of_pair},
        track.pairs, image.pairs, base.pairs);
    add({&relation.values, Shape::list}, track.values, image.values, base.values);
    relation.index.reserve(image.indexed);
}

// The hash may forget these blocks ahead of time: that only makes it look at them again.
void LinkPlan::add(const Target& target, ArrayTrack& track, const ArrayImage& image,
                   const ArrayImage& base) {
    if (has_base_ && !track.any_unsaved && image.shares_all_with(base)) {
        return;
    }
    PagedArray& array = *target.array;
    if (target.shape == Shape::list) {
        array.reserve(image.size());
    }
    const std::size_t count = std::max(array.page_count(), image.page_count());
    grow_to(track.unsaved, count);
    for (std::uint32_t page = 0; page < count; ++page) {
        const Strip* const strip = image.strip(page);
        const Word blocks = has_base_
                                ? track.unsaved[page] | Strip::differences(base.strip(page), strip)
                                : all_bits;
        if (blocks == 0 || (strip == nullptr && cells_of(array, page).rows == 0)) {
            continue;
        }
        if (target.shape == Shape::map) {
            array.cover(page * array.rows_per_page());
        }
        track.forget_hashes(array, page, blocks);
        Job& job = jobs_.emplace_back(Job{target, &image, page, blocks});
        if (strip != nullptr && !is_mere_bytes(array.type())) {
            stage(job);
        }
    }
}

void LinkPlan::stage(Job& job) {
    const TypeInfo& type = job.type();
    const std::uint32_t rows = job.image->rows(job.page);
    const std::size_t most = std::min(rows, count_bits(job.blocks) * block_rows);
    job.staged = static_cast<std::byte*>(memory_.allocate(most * type.size, type.alignment));
    for_each_row(job.blocks, rows, [&](std::uint32_t row) {
        construct(type, job.staged + job.staged_count * type.size,
                  {job.image->strip(job.page)->value(row, type.size)});
        ++job.staged_count;
    });
}

void LinkPlan::vacate(const Job& job) noexcept {
    const Cells cells = cells_of(*job.target.array, job.page);
    if (job.target.index != nullptr) {
        for_each_row(job.blocks, cells.rows, [&job](std::uint32_t row) {
            if (const auto entry = job.old_entry(row); is_beyond(entry, job.new_entry(row))) {
                job.target.index->erase(entry);
            }
        });
    } else if (!is_mere_bytes(job.type())) {
        for_each_row(job.blocks, cells.rows,
                     [&](std::uint32_t row) { destroy(job.type(), cells.cell(row)); });
    }
}

void LinkPlan::index_arrivals(const Job& job) noexcept {
    const Word blocks = job.target.index != nullptr ? job.blocks : 0;
    for_each_row(blocks, job.image->rows(job.page), [&job](std::uint32_t row) {
        if (const auto entry = job.new_entry(row); is_beyond(entry, job.old_entry(row))) {
            job.target.index->insert(entry);
        }
    });
}

// A list whose size is to change has a job, since its last block differs.
void LinkPlan::fill(Job& job) noexcept {
    PagedArray& array = *job.target.array;
    if (job.target.shape == Shape::list) {
        array.set_size(job.image->size());
    }
    if (job.target.version != nullptr) {
        ++*job.target.version;
    }
    const Cells cells = cells_of(array, job.page);
    const Strip* const strip = job.image->strip(job.page);
    if (strip == nullptr) {
        for_each_row(job.blocks, cells.rows, [&cells](std::uint32_t row) {
            std::memset(cells.cell(row), 0, cells.stride);
        });
    } else if (cells.is_flat()) {
        copy_blocks(*strip, job.blocks, cells);
    } else {
        job.staged_count = 0;
        for_each_row(job.blocks, cells.rows, [&](std::uint32_t row) {
            relocate(job.type(), cells.cell(row), job.staged);
            job.staged += cells.stride;
        });
    }
}

HashIndex::Entry LinkPlan::Job::old_entry(std::uint32_t row) const noexcept {
    const PagedArray& array = *target.array;
    const std::uint32_t position = page * array.rows_per_page() + row;
    return position < array.size() ? target.entry_of(array.cell(position), position)
                                   : HashIndex::Entry{};
}

HashIndex::Entry LinkPlan::Job::new_entry(std::uint32_t row) const noexcept {
    const std::uint32_t position = page * target.array->rows_per_page() + row;
    const std::byte* const cell = image->cell(position);
    return cell != nullptr ? target.entry_of(cell, position) : HashIndex::Entry{};
}

} // namespace varve::detail

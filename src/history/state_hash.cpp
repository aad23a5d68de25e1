// The hash of a world, kept block by block, and the same hash of a snapshot.
#include <varve/history.hpp>

#include "base/scope.hpp"
#include "history/link_hash.hpp"
#include "history/tracker.hpp"
#include "world/rules.hpp"

namespace varve::detail {
namespace {

// Replaces the hashes of a strip's changed blocks, of which it has room for `count`.
template <class HashOf>
void rehash(Tracker::StripTrack& strip, std::uint64_t* hashes, std::uint32_t count,
            HashOf hash_of) {
    for_each_bit(strip.unhashed & low_bits(count), [&](std::uint32_t block) {
        const std::uint64_t hash = hash_of(block);
        strip.hash += hash - std::exchange(hashes[block], hash);
    });
    strip.unhashed = 0;
}

// Scattered blocks are too short for the CPU to prefetch by itself.
void prefetch_blocks(const Cells& cells, Word blocks) noexcept {
    for_each_bit(count_runs(blocks) > 1 ? blocks & low_bits(blocks_for(cells.rows)) : 0,
                 [&](std::uint32_t block) {
                     const std::size_t bytes = std::min<std::size_t>(
                         rows_in_block(cells.rows, block) * cells.stride, 1024);
                     for (std::size_t at = 0; at < bytes; at += 64) {
                         VARVE_PREFETCH(cells.cell(block * block_rows) + at);
                     }
                 });
}

void rehash_page(Tracker& tracker, Tracker::PageTrack& track, Page& page, const ValueHasher& ids) {
    const std::uint32_t count = blocks_for(page.capacity);
    track.block_hashes.resize(track.strips.size() * count);
    for (std::size_t strip = 0; strip < track.strips.size(); ++strip) {
        if (track.strips[strip].unhashed == 0) {
            continue;
        }
        const Cells cells =
            strip == 0 ? Cells::of_entities(page) : Cells::of_column(page, strip - 1);
        const ValueHasher& hasher =
            strip == 0 ? ids : tracker.hashers[page.table->columns[strip - 1].id];
        prefetch_blocks(cells, track.strips[strip].unhashed);
        rehash(
            track.strips[strip], &track.block_hashes[strip * count], count,
            [&](std::uint32_t block) { return hasher.hash_block(cells, block, page.first_row); });
    }
    track.unhashed = false;
}

std::uint64_t rehash_index(Tracker& tracker) {
    constexpr std::uint32_t blocks = page_rows / block_rows;
    tracker.index_block_hashes.resize(tracker.index.size() * blocks);
    std::uint64_t sum = 0;
    for (std::uint32_t page = 0; page < tracker.index.size(); ++page) {
        rehash(tracker.index[page], &tracker.index_block_hashes[page * blocks], blocks,
               [&](std::uint32_t block) {
                   const std::uint32_t slot = page * page_rows + block * block_rows;
                   return hash_records(&tracker.world.entities[slot], slot);
               });
        sum += tracker.index[page].hash;
    }
    return sum;
}

// Adds the table's columns to the digest, and returns the sum for its entities.
std::uint64_t digest_columns(const Tracker& tracker, const Table& table, Digest& digest) noexcept {
    const auto sum_of = [&](std::size_t strip) {
        std::uint64_t sum = 0;
        for (const Page* page : table.pages()) {
            sum += tracker.pages[page->id].strips[strip].hash;
        }
        return sum;
    };
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        digest.add_column(table.columns[column].component->name, sum_of(column + 1));
    }
    return sum_of(0);
}

void rehash_storage(Tracker& tracker) {
    const WorldState& world = tracker.world;
    Account& memory = tracker.world.allocator.history;
    while (tracker.hashers.size() < world.registry.all().size()) {
        tracker.hashers.emplace_back(world.registry.all()[tracker.hashers.size()]->type, &memory);
    }
    const ValueHasher ids(type_info<Entity>, &memory);
    for (std::size_t id = 0; id < tracker.pages.size(); ++id) {
        if (tracker.pages[id].unhashed) {
            rehash_page(tracker, tracker.pages[id], *world.pages.entries()[id].page, ids);
        }
    }
    Digest digest;
    for (const Table* table : world.tables.ordered()) {
        if (table->size() != 0) {
            digest.end_table(digest_columns(tracker, *table, digest));
        }
    }
    for (const Component* component : world.registry.sparse()) {
        if (!component->transient && component->set->table.size() != 0) {
            digest.end_set(digest_columns(tracker, component->set->table, digest));
        }
    }
    tracker.storage_hash = digest.storage_hash(rehash_index(tracker));
    tracker.any_unhashed = false;
}

std::uint64_t rehash_resources(Tracker& tracker) {
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < tracker.resources.size(); ++at) {
        const Resources::Entry entry = tracker.world.resources.entries()[at];
        const Component* const component = tracker.component_of(entry);
        if (entry.value == nullptr || (component != nullptr && component->transient)) {
            continue;
        }
        Tracker::ResourceTrack& track = tracker.resources[at];
        if (track.hashed_version != entry.version) {
            track.hash =
                ValueHasher(*entry.type, &tracker.world.allocator.scratch).hash_one(entry.value);
            track.hashed_version = entry.version;
        }
        sum += Digest::resource_hash(component != nullptr ? component->type.name : entry.type->name,
                                     track.hash);
    }
    return sum;
}

// A strip with the number of its rows. It may be null.
struct StripRows {
    const Strip* strip = nullptr;
    std::uint32_t count = 0;
};

// The sum of `hash_of(rows, block)`, which a strip works out only once. If `nearby` holds the same
// rows at another time, and its sum is known, only the blocks that differ are read.
template <class HashOf>
std::uint64_t hash_strip(StripRows rows, StripRows nearby, HashOf hash_of) {
    if (const std::uint64_t known = rows.strip->known_hash.load(std::memory_order_relaxed)) {
        return known;
    }
    const auto sum_of = [&hash_of](StripRows some, Word blocks) {
        std::uint64_t sum = 0;
        for_each_bit(blocks & low_bits(blocks_for(some.count)),
                     [&](std::uint32_t block) { sum += hash_of(some, block); });
        return sum;
    };
    const std::uint64_t nearby_sum =
        nearby.strip != nullptr ? nearby.strip->known_hash.load(std::memory_order_relaxed) : 0;
    const Word differing = nearby_sum != 0 && nearby.count == rows.count
                               ? Strip::differences(rows.strip, nearby.strip)
                               : all_bits;
    const std::uint64_t sum = 2 * count_bits(differing) < blocks_for(rows.count)
                                  ? nearby_sum - sum_of(nearby, differing) + sum_of(rows, differing)
                                  : sum_of(rows, all_bits);
    rows.strip->known_hash.store(sum, std::memory_order_relaxed);
    return sum;
}

StripRows rows_of(const Image& image, std::uint32_t id, std::size_t strip) noexcept {
    const PageImage* const page = image.pages[id].get();
    return page != nullptr ? StripRows{page->strips[strip].get(), page->rows} : StripRows{};
}

// `nearby` has the same layout.
std::uint64_t hash_strips(const Image& image, const Image& nearby, const Layout::TableShape& table,
                          std::size_t strip, const TypeInfo& type) {
    const ValueHasher hasher(type, std::pmr::new_delete_resource());
    std::uint64_t sum = 0;
    for (const std::uint32_t id : table.pages) {
        const auto hash_of = [&](StripRows rows, std::uint32_t block) {
            Word disabled = rows.strip->disabled(block);
            const Cells cells{&type,     const_cast<std::byte*>(rows.strip->block(block)),
                              type.size, rows_in_block(rows.count, block),
                              false,     &disabled};
            return hasher.hash_block(cells, 0,
                                     image.layout->pages[id].first_row + block * block_rows);
        };
        if (const StripRows rows = rows_of(image, id, strip); rows.strip != nullptr) {
            sum += hash_strip(rows, rows_of(nearby, id, strip), hash_of);
        }
    }
    return sum;
}

std::uint64_t hash_index(const Image& image, const Image& nearby) {
    std::uint64_t sum = 0;
    for (std::uint32_t page = 0; page < image.index.size(); ++page) {
        sum += hash_strip(
            {image.index[page].get(), page_rows}, {find_in(nearby.index, page), page_rows},
            [page](StripRows rows, std::uint32_t block) {
                return hash_records(reinterpret_cast<const Record*>(rows.strip->block(block)),
                                    page * page_rows + block * block_rows);
            });
    }
    return sum;
}

std::uint64_t hash_image(const Image& image, const Image& other) {
    const Image& nearby = other.layout.get() == image.layout.get() ? other : image;
    const Layout& layout = *image.layout;
    Digest digest;
    for (std::size_t position = 0; position < layout.shapes.size(); ++position) {
        const Layout::TableShape& table = layout.shapes[position];
        if (image.size_of(table) == 0) {
            continue;
        }
        for (std::size_t column = 0; column < table.types.size(); ++column) {
            const TypeInfo& type = layout.types[table.types[column]].info;
            digest.add_column(type.name, hash_strips(image, nearby, table, column + 1, type));
        }
        const std::uint64_t entities = hash_strips(image, nearby, table, 0, type_info<Entity>);
        if (position < layout.tables().size()) {
            digest.end_table(entities);
        } else {
            digest.end_set(entities);
        }
    }
    const std::uint64_t records = hash_index(image, other);
    std::uint64_t resources = 0;
    for (const Image::Resource& resource : image.resources) {
        const ValueHasher hasher(*resource.type, std::pmr::new_delete_resource());
        resources += Digest::resource_hash(image.name_of(resource),
                                           hasher.hash_one(resource.value->block(0)));
    }
    return Digest::state_hash(digest.storage_hash(records), resources, hash_links(image.links));
}

} // namespace
} // namespace varve::detail

namespace varve {

std::uint64_t state_hash(const World& world) {
    detail::WorldState& state = detail::WorldAccess::state(world);
    detail::check_not_changing(state, "hash the world");
    const detail::Scoped building(state.phase, detail::Phase::building);
    detail::Tracker& tracker = detail::Tracker::of(state);
    tracker.collect();
    if (tracker.any_unhashed) {
        detail::rehash_storage(tracker);
    }
    const std::uint64_t links = detail::rehash_links(tracker.links, state.allocator.scratch);
    return detail::Digest::state_hash(tracker.storage_hash, detail::rehash_resources(tracker),
                                      links);
}

std::uint64_t state_hash(const Snapshot& snapshot) {
    return state_hash(snapshot, snapshot);
}

std::uint64_t state_hash(const Snapshot& snapshot, const Snapshot& nearby) {
    const detail::Image& image = detail::SnapshotAccess::image(snapshot);
    std::uint64_t hash = image.known_hash.load(std::memory_order_relaxed);
    if (hash == 0) {
        hash = detail::hash_image(image, detail::SnapshotAccess::image(nearby));
        image.known_hash.store(hash, std::memory_order_relaxed);
    }
    return hash;
}

} // namespace varve

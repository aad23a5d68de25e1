#include "history/tracker.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "world/rules.hpp"

namespace varve::detail {
namespace {

bool is_untouched(const Tracker::PageTrack& track, Page& page) noexcept {
    Word dirty = page.dirty;
    for (std::size_t strip = 1; strip < track.strips.size() && track.serial == page.serial;
         ++strip) {
        dirty |= page.segment(strip - 1).dirty;
    }
    return dirty == 0 && track.serial == page.serial && track.rows == page.size;
}

} // namespace

Tracker& Tracker::of(WorldState& world) {
    if (world.history == nullptr) {
        world.history = world.allocator.history.create<Tracker>(world);
    }
    return static_cast<Tracker&>(*world.history);
}

Tracker::Tracker(WorldState& state) noexcept
    : world(state),
      pages(&state.allocator.history),
      index(&state.allocator.history),
      index_block_hashes(&state.allocator.history),
      resources(&state.allocator.history),
      hashers(&state.allocator.history),
      links(state.links, state.allocator.history) {}

void Tracker::dispose() noexcept {
    const Shared<Archive> kept = archive;
    world.allocator.history.dispose(this);
    if (kept) {
        kept->allocator.trim();
    }
}

// A base that no snapshot shares is only a cache.
void Tracker::shrink() noexcept {
    if (base && base->is_unique()) {
        base = {};
        for (ResourceTrack& resource : resources) {
            resource.saved = {};
        }
    }
    if (archive) {
        archive->allocator.trim();
    }
}

MemoryUse Tracker::memory() const noexcept {
    const std::size_t used = archive ? archive->account().held() + sizeof(Archive) : 0;
    return {used, used + (archive ? archive->allocator.spare() : 0)};
}

void bury_dropped_ids(WorldState& world) {
    world.index.reserve(0);
    if (world.index.take_reuse_notice()) {
        world.tethers.for_each(
            [&world](const Tethered& object) { world.index.bury_predecessors(object.held_ids()); });
    }
}

void Tracker::collect() {
    bury_dropped_ids(world);
    resources.resize(world.resources.entries().size());
    links.collect();

    const std::span<Word> dirty_records = world.index.records.dirty();
    index.resize(dirty_records.size());
    for (std::size_t page = 0; page < index.size(); ++page) {
        if (dirty_records[page] != 0) {
            index[page].unsaved |= dirty_records[page];
            index[page].unhashed |= std::exchange(dirty_records[page], 0);
            any_unsaved = any_unhashed = true;
        }
    }

    const std::span<const PageEntry> entries = world.pages.entries();
    make_room(pages, entries.size());
    while (pages.size() < entries.size()) {
        pages.emplace_back(world.allocator.history);
    }
    for (std::size_t id = 1; id < entries.size(); ++id) {
        constexpr std::size_t lookahead = 8;
        prefetch_header(entries[std::min(id + lookahead, entries.size() - 1)].page);
        PageTrack& track = pages[id];
        if (Page* const page = entries[id].page) {
            if (!is_untouched(track, *page)) {
                collect_page(track, *page);
            }
        } else if (track.serial != 0) {
            track = PageTrack(world.allocator.history);
            any_unsaved = any_unhashed = true;
        }
    }
}

void Tracker::collect_page(PageTrack& track, Page& page) {
    const Table& table = *page.table;
    const bool transient = table.sparse && !is_in_history(table);
    Word rows = page.dirty;
    if (track.serial != page.serial) {
        track.serial = 0;
        track.in_base = false;
        track.block_hashes.clear();
        track.strips.assign(transient ? 0 : table.columns.size() + 1, {});
        track.serial = page.serial;
        rows = all_bits;
    } else if (page.size < track.rows) {
        rows |= blocks_of(page.size, track.rows - page.size);
    }
    for (std::size_t strip = 0; strip < track.strips.size(); ++strip) {
        Word blocks = rows;
        if (strip != 0) {
            // An iteration marks blocks ahead of its writes, so its marks must stay.
            Word& dirty = page.segment(strip - 1).dirty;
            blocks |= world.walkers.any() ? dirty : std::exchange(dirty, 0);
        }
        track.strips[strip].unsaved |= blocks;
        track.strips[strip].unhashed |= blocks;
    }
    page.dirty = 0;
    track.rows = page.size;
    if (!transient || rows == all_bits) {
        track.unsaved = track.unhashed = any_unsaved = any_unhashed = true;
    }
}

void Tracker::rebase(Shared<Image> image) noexcept {
    for (PageTrack& track : pages) {
        if (std::exchange(track.unsaved, false)) {
            for (StripTrack& strip : track.strips) {
                strip.unsaved = 0;
            }
        }
        track.in_base = track.serial != 0;
    }
    for (StripTrack& page : index) {
        page.unsaved = 0;
    }
    for (const Component* component : world.registry.sparse()) {
        std::ranges::fill(component->set->records.dirty(), 0);
    }
    links.rebase();
    any_unsaved = false;
    base_page_epoch_ = world.pages.epoch();
    base_table_generation_ = world.tables.generation();
    base_table_count_ = world.tables.ordered().size();
    base = std::move(image);
}

bool Tracker::has_base_layout() const noexcept {
    return base && base_page_epoch_ == world.pages.epoch() &&
           base_table_generation_ == world.tables.generation() &&
           base_table_count_ == world.tables.ordered().size();
}

void check_at_rest(const WorldState& world, std::string_view verb) {
    check_not_changing(world, verb);
    if (world.walkers.any()) {
        fail(
            Errc::iterating, "cannot ", verb,
            ": a query is iterating. Do it after the loop, where its varve::Commands are applied.");
    }
}

} // namespace varve::detail

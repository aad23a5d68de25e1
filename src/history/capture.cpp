// Taking a snapshot.
#include <algorithm>

#include <varve/history.hpp>

#include "base/scope.hpp"
#include "history/tracker.hpp"
#include "world/change_cursors.hpp"

namespace varve::detail {
namespace {

class Capture {
public:
    explicit Capture(Tracker& tracker) noexcept
        : tracker_(tracker),
          world_(tracker.world),
          archive_(*tracker.archive),
          base_(tracker.base.get()) {}

    Shared<Image> run() {
        const bool same_layout = tracker_.has_base_layout() && base_->layout->has_types_of(world_);
        const bool same_resources = save_resources();
        if (same_layout && same_resources && !tracker_.any_unsaved &&
            tracker_.links.is_unchanged_since(base_->links)) {
            return tracker_.base;
        }
        Shared<Image> image = Image::create(archive_, 0, archive_.account());
        image->layout = same_layout ? base_->layout : Layout::capture(archive_, world_);
        image->live = world_.index.live();
        image->high_water = world_.index.high_water();
        image->vectorise = world_.vectorise;
        add_pages(*image);
        add_all_records(*image);
        add_resources(*image);
        tracker_.links.capture(archive_, *image, base_);
        tracker_.rebase(image);
        return image;
    }

private:
    void add_pages(Image& image) {
        const Vector<Layout::PageShape>& shapes = image.layout->pages;
        image.pages.resize(shapes.size());
        for (std::size_t id = 0; id < shapes.size(); ++id) {
            constexpr std::size_t lookahead = 8;
            VARVE_PREFETCH(base_ != nullptr ? find_in(base_->pages, id + lookahead) : nullptr);
            if (shapes[id].table == nullptr) {
                continue;
            }
            const Tracker::PageTrack& track = tracker_.pages[id];
            const bool based = base_ != nullptr && track.in_base && id < base_->pages.size();
            if (based && !track.unsaved) {
                image.pages[id] = base_->pages[id];
            } else if (track.rows != 0) {
                image.pages[id] = capture_page(*world_.pages.entries()[id].page, track,
                                               based ? base_->pages[id].get() : nullptr);
            }
        }
    }

    Shared<PageImage> capture_page(Page& page, const Tracker::PageTrack& track,
                                   const PageImage* base) {
        const std::size_t count = track.strips.size();
        Shared<PageImage> image =
            PageImage::create(archive_, count * sizeof(Shared<Strip>), page.size, count);
        for (std::size_t strip = 0; strip < count; ++strip) {
            image->strips[strip] = update(
                strip == 0 ? Cells::of_entities(page) : Cells::of_column(page, strip - 1),
                base != nullptr ? base->strips[strip].get() : nullptr, track.strips[strip].unsaved);
        }
        return image;
    }

    Shared<Strip> update(const Cells& cells, const Strip* base, Word dirty) {
        return base != nullptr && dirty == 0 ? Shared<Strip>::another(const_cast<Strip*>(base))
                                             : Strip::capture(archive_, cells, base, dirty);
    }

    void add_all_records(Image& image) {
        add_records(image.index, world_.index.records, base_ != nullptr ? &base_->index : nullptr,
                    [this](std::size_t page) { return tracker_.index[page].unsaved; });
        image.sets.resize(image.layout->sets().size());
        for (const Component* component : world_.registry.sparse()) {
            const std::uint32_t set = image.layout->types[component->id].set;
            if (set != Layout::none) {
                Records& records = component->set->records;
                add_records(image.sets[set], records,
                            base_ != nullptr && set < base_->sets.size() ? &base_->sets[set]
                                                                         : nullptr,
                            [&records](std::size_t page) { return records.dirty()[page]; });
            }
        }
    }

    template <class DirtyOf>
    void add_records(RecordStrips& strips, const Records& records, const RecordStrips* base,
                     DirtyOf dirty_of) {
        strips.resize(records.view().page_count);
        for (std::uint32_t page = 0; page < strips.size(); ++page) {
            constexpr std::size_t lookahead = 8;
            VARVE_PREFETCH(base != nullptr ? find_in(*base, page + lookahead) : nullptr);
            if (records.has_page(page)) {
                strips[page] =
                    update(Cells::of_records(records.view().pages[page]),
                           base != nullptr ? find_in(*base, page) : nullptr, dirty_of(page));
            }
        }
    }

    // Brings the tracker's copies up to date. True if the base has just those.
    bool save_resources() {
        std::size_t count = 0;
        bool same = base_ != nullptr;
        for (std::size_t at = 0; at < tracker_.resources.size(); ++at) {
            const Resources::Entry entry = world_.resources.entries()[at];
            Tracker::ResourceTrack& track = tracker_.resources[at];
            const Component* const component = tracker_.component_of(entry);
            if (entry.value == nullptr || (component != nullptr && component->transient)) {
                track.saved = {};
                continue;
            }
            if (!track.saved || track.saved_version != entry.version) {
                const Cells cells{entry.type, static_cast<std::byte*>(entry.value),
                                  entry.type->size, 1};
                track.saved = Strip::capture(archive_, cells, nullptr, all_bits);
                track.saved_version = entry.version;
            }
            ++count;
            same = same && std::ranges::any_of(base_->resources, [&](const Image::Resource& saved) {
                       return saved.value.get() == track.saved.get();
                   });
        }
        return same && count == base_->resources.size();
    }

    void add_resources(Image& image) {
        const std::span<const Resources::Entry> entries = world_.resources.entries();
        Vector<std::size_t> order(&world_.allocator.scratch);
        for (std::size_t at = 0; at < tracker_.resources.size(); ++at) {
            if (tracker_.resources[at].saved) {
                order.push_back(at);
            }
        }
        std::ranges::sort(order, {}, [entries](std::size_t at) { return entries[at].birth; });
        image.resources.reserve(order.size());
        for (const std::size_t at : order) {
            const Component* const component = tracker_.component_of(entries[at]);
            const bool described = entries[at].type->described != nullptr;
            image.resources.push_back(
                {described ? &image.layout->types[component->id].info : entries[at].type,
                 component != nullptr ? component->id : Layout::none,
                 tracker_.resources[at].saved});
        }
    }

    Tracker& tracker_;
    WorldState& world_;
    Archive& archive_;
    const Image* base_;
};

} // namespace

Snapshot capture(WorldState& world) {
    const Scoped building(world.phase, Phase::building);
    Tracker& tracker = Tracker::of(world);
    if (!tracker.archive) {
        tracker.archive = Archive::create(world.allocator);
    }
    list_unseen_rows(world);
    tracker.collect();
    return SnapshotAccess::wrap(Capture(tracker).run());
}

} // namespace varve::detail

namespace varve {

Snapshot snapshot(const World& world) {
    detail::WorldState& state = detail::WorldAccess::state(world);
    detail::check_at_rest(state, "take a snapshot");
    return detail::capture(state);
}

} // namespace varve

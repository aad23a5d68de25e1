// Restoring a snapshot: all that can fail is prepared first, and only then is the world changed.
//
// A block is put back if the world has written it since the base, or if the base and the snapshot
// do not share it.
#include "history/restore.hpp"

#include <algorithm>
#include <cstring>

#include <varve/state.hpp>

#include "base/fail.hpp"
#include "base/scope.hpp"
#include "history/link_plan.hpp"
#include "history/page_plan.hpp"
#include "history/tracker.hpp"
#include "history/type_matching.hpp"
#include "history/value_plan.hpp"
#include "world/change_cursors.hpp"
#include "world/edits.hpp"
#include "world/reaction.hpp"

namespace varve::detail {
namespace {

class Restore {
public:
    Restore(Tracker& tracker, const Image& image)
        : tracker_(tracker),
          world_(tracker.world),
          image_(image),
          layout_(*image.layout),
          components_(match_types(world_, image)),
          pages_(world_),
          values_(world_),
          links_(tracker.links, world_.allocator.scratch),
          page_jobs_(&world_.allocator.scratch),
          record_jobs_(&world_.allocator.scratch),
          resource_jobs_(&world_.allocator.scratch) {
        for (std::size_t index = 0; index < components_.size(); ++index) {
            same_ids_ = same_ids_ && components_[index]->id == index;
        }
        base_ = same_ids_ ? tracker.base.get() : nullptr;
    }

    Restore(const Restore&) = delete;
    Restore& operator=(const Restore&) = delete;

    ~Restore() {
        for (const ResourceJob& job : resource_jobs_) {
            world_.resources.dispose(*world_.resources.entries()[job.entry].type, job.value);
        }
    }

    void prepare() {
        const bool same_layout =
            base_ != nullptr && tracker_.has_base_layout() && base_->layout.get() == &layout_;
        if (!same_layout) {
            pages_.prepare(layout_, components_);
        }
        if (!same_layout || base_ != &image_ || tracker_.any_unsaved) {
            prepare_pages();
            prepare_all_records();
        }
        links_.prepare(image_, base_, components_);
        prepare_resources();
        values_.reserve();
    }

    void commit() noexcept {
        links_.commit();
        values_.commit();
        for (const PageJob& job : page_jobs_) {
            commit_page(job);
        }
        pages_.commit();
        for (const PageJob& job : page_jobs_) {
            job.page->table->recount();
        }
        commit_records();
        commit_resources();
        ++world_.address_epoch;
        // Pages are captured in the order of their columns, which depends on the ids.
        tracker_.rebase(same_ids_ ? Shared<Image>::another(const_cast<Image*>(&image_))
                                  : Shared<Image>());
    }

private:
    struct PageJob {
        Page* page;
        const PageImage* image;
        Word entity_blocks;
        Tracker::PageTrack* track; // Null for a new page.
    };

    struct RecordJob {
        Records* records;
        std::uint32_t page;
        Word blocks;
        const Strip* strip;
    };

    struct ResourceJob {
        std::size_t entry;
        void* value; // Null to remove it.
        const Image::Resource* source;
    };

    void prepare_pages() {
        for (Page* page : pages_.dropped()) {
            for (std::uint32_t column = 0;
                 !page->table->drops_rows && column < page->table->columns.size(); ++column) {
                values_.add(*page, column, all_bits, nullptr, 0);
            }
        }
        for (std::uint32_t id = 0; id < layout_.pages.size(); ++id) {
            if (layout_.pages[id].table == nullptr) {
                continue;
            }
            const PageImage* const image = image_.pages[id].get();
            Tracker::PageTrack* const track = pages_.is_new(id) ? nullptr : &tracker_.pages[id];
            const bool based = base_ != nullptr && track != nullptr && track->in_base;
            const PageImage* const base = based ? find_in(base_->pages, id) : nullptr;
            if (!based || track->unsaved || base != image) {
                prepare_page(id, image, track, base);
            }
        }
    }

    // The hash may forget these blocks ahead of time: that only makes it look at them again.
    void prepare_page(std::uint32_t id, const PageImage* image, Tracker::PageTrack* track,
                      const PageImage* base) {
        Page& page = pages_.page(id);
        const auto changed_blocks = [&](std::size_t strip, std::size_t live_strip) {
            Word blocks = all_bits;
            if (base != nullptr && image != nullptr) {
                blocks = track->strips[strip].unsaved |
                         Strip::differences(base->strips[strip].get(), image->strips[strip].get());
                // The blocks of a tag look alike whatever rows they have.
                blocks |= base->rows == image->rows
                              ? 0
                              : all_bits << (std::min(base->rows, image->rows) / block_rows);
            }
            if (track != nullptr && blocks != 0) {
                track->strips[live_strip].unhashed |= blocks;
                track->unhashed = tracker_.any_unhashed = true;
            }
            return blocks;
        };
        const Word entity_blocks = changed_blocks(0, 0);
        const std::span<const std::uint32_t> types = layout_.pages[id].table->types;
        for (std::uint32_t strip = 1; strip <= types.size(); ++strip) {
            const Component& component = *components_[types[strip - 1]];
            const std::uint32_t column = same_ids_ ? strip - 1 : page.table->find_column(component);
            const Word blocks = changed_blocks(strip, column + 1) |
                                (component.is_tag() || component.boxed ? entity_blocks : 0);
            if (blocks != 0) {
                values_.add(page, column, blocks, image, strip);
            }
        }
        page_jobs_.push_back({&page, image, entity_blocks, track});
    }

    static void commit_page(const PageJob& job) noexcept {
        job.page->size = job.image != nullptr ? job.image->rows : 0;
        if (job.image != nullptr) {
            copy_blocks(*job.image->strips[0], job.entity_blocks, Cells::of_entities(*job.page));
        }
        if (job.track != nullptr) {
            job.track->rows = job.page->size;
        }
    }

    void prepare_all_records() {
        world_.index.cover(image_.high_water);
        tracker_.index.resize(world_.entities.page_count);
        prepare_records(world_.index.records, &image_.index,
                        base_ != nullptr ? &base_->index : nullptr,
                        [this](std::size_t page) { return tracker_.index[page].unsaved; });
        for (const Component* component : world_.registry.sparse()) {
            if (!component->transient) {
                Records& records = component->set->records;
                const std::size_t type =
                    same_ids_ ? component->id
                              : static_cast<std::size_t>(std::ranges::find(components_, component) -
                                                         components_.begin());
                prepare_records(records, records_of(&image_, type),
                                records_of(base_, component->id),
                                [&records](std::size_t page) { return records.dirty()[page]; });
            }
        }
    }

    static const RecordStrips* records_of(const Image* image, std::size_t type) noexcept {
        return image != nullptr && type < image->layout->types.size()
                   ? &image->sets[image->layout->types[type].set]
                   : nullptr;
    }

    template <class DirtyOf>
    void prepare_records(Records& records, const RecordStrips* wanted, const RecordStrips* base,
                         DirtyOf dirty_of) {
        const std::size_t count = std::max<std::size_t>(records.view().page_count,
                                                        wanted != nullptr ? wanted->size() : 0);
        for (std::uint32_t page = 0; page < count; ++page) {
            const Strip* const strip = wanted != nullptr ? find_in(*wanted, page) : nullptr;
            Word blocks = all_bits;
            if (!records.has_page(page)) {
                // The index is covered up to the high-water mark, and has only zeros past it.
                if (strip == nullptr || &records == &world_.index.records) {
                    continue;
                }
                records.cover(page * page_rows);
            } else if (base != nullptr) {
                blocks = dirty_of(page) | Strip::differences(find_in(*base, page), strip);
            }
            if (blocks != 0) {
                record_jobs_.push_back({&records, page, blocks, strip});
            }
        }
    }

    void commit_records() noexcept {
        for (const RecordJob& job : record_jobs_) {
            Record* const page = job.records->view().pages[job.page];
            if (job.strip != nullptr) {
                copy_blocks(*job.strip, job.blocks, Cells::of_records(page));
            } else {
                for_each_row(job.blocks, page_rows,
                             [page](std::uint32_t slot) { page[slot] = {}; });
            }
        }
        world_.index.restore(image_.high_water, image_.live);
        for (const RecordJob& job : record_jobs_) {
            if (job.records == &world_.index.records) {
                tracker_.index[job.page].unhashed |= job.blocks;
                tracker_.any_unhashed = true;
                for_each_bit(job.blocks, [&](std::uint32_t block) {
                    world_.index.restore_block(job.page * page_rows + block * block_rows);
                });
                drop_orphaned_transients(job);
            }
        }
    }

    void drop_orphaned_transients(const RecordJob& job) noexcept {
        for (const Component* component : world_.registry.sparse()) {
            SparseSet& set = *component->set;
            const Word blocks =
                component->transient && set.records.has_page(job.page) ? job.blocks : 0;
            for_each_row(blocks, page_rows, [&](std::uint32_t row) {
                const std::uint32_t slot = job.page * page_rows + row;
                const Record record = set.view[slot];
                if (const Entity owner = entity_at(slot, record.generation);
                    record.location && !world_.entities.find(owner)) {
                    erase_from_set(world_, set, owner, record.location);
                }
            });
        }
    }

    void prepare_resources() {
        Resources& resources = world_.resources;
        Vector<std::size_t> kept(&world_.allocator.scratch);
        for (const Image::Resource& saved : image_.resources) {
            const bool described = saved.type->module == nullptr;
            const TypeInfo& type = described ? components_[saved.component]->type : *saved.type;
            const std::size_t entry = kept.emplace_back(resources.entry_for(type));
            grow_to(tracker_.resources, entry + 1);
            const Tracker::ResourceTrack& track = tracker_.resources[entry];
            if (track.saved.get() != saved.value.get() ||
                track.saved_version != resources.entries()[entry].version) {
                ResourceJob& job = resource_jobs_.emplace_back(ResourceJob{entry, nullptr, &saved});
                job.value = resources.make(type, {saved.value->block(0)});
            }
        }
        std::ranges::sort(kept);
        for (std::size_t entry = 0; entry < tracker_.resources.size(); ++entry) {
            const Resources::Entry& live = resources.entries()[entry];
            const Component* const component = tracker_.component_of(live);
            if (live.value != nullptr && (component == nullptr || !component->transient) &&
                !std::ranges::binary_search(kept, entry)) {
                resource_jobs_.push_back({entry, nullptr, nullptr});
            }
        }
    }

    void commit_resources() noexcept {
        for (ResourceJob& job : resource_jobs_) {
            world_.resources.install(job.entry, std::exchange(job.value, nullptr));
            Tracker::ResourceTrack& track = tracker_.resources[job.entry];
            track.saved = job.source != nullptr ? job.source->value : Shared<Strip>();
            track.saved_version = world_.resources.entries()[job.entry].version;
        }
    }

    Tracker& tracker_;
    WorldState& world_;
    const Image& image_;
    const Layout& layout_;
    Vector<Component*> components_; // By the snapshot's types.
    bool same_ids_ = true;
    const Image* base_ = nullptr;
    PagePlan pages_;
    ValuePlan values_;
    LinkPlan links_;
    Vector<PageJob> page_jobs_;
    Vector<RecordJob> record_jobs_;
    Vector<ResourceJob> resource_jobs_;
};

void drop_transients(WorldState& world) noexcept {
    const Scoped moving(world.phase, Phase::moving);
    for (const Component* component : world.registry.sparse()) {
        for (Table& table = component->set->table; component->transient && table.size() != 0;) {
            const Row last = table.locate(table.size() - 1);
            erase_from_set(world, *component->set, last.page->entities[last.index],
                           last.location());
        }
    }
}

enum class Transients : std::uint8_t { keep, drop };

void restore_state(WorldState& world, const Snapshot& snapshot, Transients transients) {
    check_restorable(world, "restore a snapshot");
    Reaction reaction(world);
    world.agenda.expect_event(nullptr, {}, nullptr);
    put_back(world, snapshot);
    if (transients == Transients::drop) {
        drop_transients(world);
    }
    reaction.finish();
}

} // namespace

void check_restorable(const WorldState& world, std::string_view verb) {
    check_at_rest(world, verb);
    if (world.ticking) {
        fail(Errc::reentered, "cannot ", verb,
             " during a tick, which it would rewind under the systems. Do it between ticks.");
    }
    bool pending = world.id_holders != 0;
    world.tethers.for_each([&](const Tethered& object) { pending = pending || object.pending(); });
    if (pending) {
        fail(Errc::pending_commands, "cannot ", verb,
             ": a varve::Commands or a transaction has changes waiting, whose ids would lose their "
             "meaning. Apply or discard them first.");
    }
}

void put_back(WorldState& world, const Snapshot& snapshot) {
    // The argument may be held by a component or a resource that is about to go.
    const Snapshot held = snapshot; // NOLINT(performance-unnecessary-copy-initialization)
    const Scoped building(world.phase, Phase::building);
    Tracker& tracker = Tracker::of(world);
    tracker.collect();
    Restore change(tracker, SnapshotAccess::image(held));
    change.prepare();
    world.phase = Phase::moving;
    change.commit();
    ++world.restores;
    stamp_unseen_rows(world);
}

} // namespace varve::detail

namespace varve {

void restore(World& world, const Snapshot& snapshot) {
    detail::restore_state(detail::WorldAccess::state(world), snapshot, detail::Transients::keep);
}

void overwrite(World& world, const Snapshot& snapshot) {
    detail::restore_state(detail::WorldAccess::state(world), snapshot, detail::Transients::drop);
}

World fork_types(const World& world) {
    World made;
    detail::copy_types(detail::state_to_read(detail::WorldAccess::state(world), "copy its types"),
                       detail::WorldAccess::state(made));
    return made;
}

World fork(const Snapshot& snapshot, const WorldOptions& options) {
    World world(options);
    restore(world, snapshot);
    return world;
}

} // namespace varve

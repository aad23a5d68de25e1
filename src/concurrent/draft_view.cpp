#include "concurrent/draft_view.hpp"

#include <algorithm>

namespace varve::detail {

DraftView::DraftView(Account& account, Shared<Version> start) noexcept
    : account_(account),
      version(std::move(start)),
      tree(version->image().links, account),
      live(version->live) {}

void DraftView::clear() noexcept {
    release_memory(patches);
    memory.release();
    batches.clear();
    release_memory(by_slot_);
    release_memory(relinks);
    tree.clear();
    by_link_.release();
}

std::size_t DraftView::patch_index(std::uint32_t slot) const noexcept {
    if (patches.size() > few_patches) {
        const std::uint32_t* const index = by_link_.find(std::uint64_t{slot} + 1);
        return index != nullptr ? *index : patches.size();
    }
    std::size_t index = 0;
    while (index != patches.size() && patches[index].entity.index() != slot) {
        ++index;
    }
    return index;
}

const DraftPatch* DraftView::patch_at(std::uint32_t slot) const noexcept {
    const std::size_t index = patch_index(slot);
    return index != patches.size() ? &patches[index] : nullptr;
}

DraftView::StagedRow DraftView::staged(std::uint32_t slot) const noexcept {
    auto entry = std::ranges::upper_bound(by_slot_, slot, {}, &BatchEntry::first);
    while (entry != by_slot_.begin() && entry[-1].reach >= slot) {
        --entry;
        if (const std::optional<std::size_t> row = entry->batch->row_of(slot)) {
            return {entry->batch, *row};
        }
    }
    return {};
}

Entity DraftView::occupant(Link link) const noexcept {
    if (link == 0 || !version) {
        return {};
    }
    if (const DraftPatch* const patch = patch_at(link - 1)) {
        return patch->is_destroyed ? Entity{} : patch->entity;
    }
    if (const Entity committed = version->occupant(link - 1)) {
        return committed;
    }
    const StagedRow at = staged(link - 1);
    return at ? at.batch->ids[at.row] : Entity{};
}

Found DraftView::find(Entity entity, const TypeInfo& type, std::uint32_t index) const {
    const auto unpatched = [&] {
        const Found committed = version->find(entity, type, index);
        const StagedRow at = committed ? StagedRow{} : staged(entity.index());
        return at && at.batch->ids[at.row] == entity ? at.batch->find(at.row, type) : committed;
    };
    const DraftPatch* const patch = patch_at(entity.index());
    return patch != nullptr ? patch->find(entity, type, unpatched) : unpatched();
}

// A base that was destroyed passes nothing on, not even from its own bases.
Found DraftView::see(Entity entity, const TypeInfo& type, std::uint32_t index) const {
    Found found = find(entity, type, index);
    const RelationImage* const is_a = base_links().is_a;
    if (!found && is_a != nullptr && version->image().layout->is_shared(index)) {
        is_a->for_each(link_if_alive(entity), source_side, [&](Link base) {
            found = found ? found : see(occupant(base), type, index);
        });
    }
    return found;
}

bool DraftView::is_related(Entity entity, std::uint32_t relation) const noexcept {
    const RelationImage& pairs = base_links().relation_or_empty(relation);
    const Link link = link_to(entity);
    std::uint32_t number = pairs.first(link, source_side);
    while (number != 0 && !occupant(pairs.other_end(number, link))) {
        number = pairs.next(link, source_side, number);
    }
    return number != 0;
}

DraftPatch& DraftView::prepare(Entity entity) {
    const std::size_t index = patch_index(entity.index());
    if (index == patches.size()) {
        reserve_patches(1);
        add_patch({entity, Vector<Edit>(&memory)});
    }
    make_room(patches[index].edits, patches[index].edits.size() + 1);
    return patches[index];
}

void DraftView::reserve_patches(std::size_t extra) {
    const std::size_t total = patches.size() + extra;
    make_room(patches, std::max<std::size_t>(total, 4));
    if (total > few_patches) {
        by_link_.reserve(by_link_.empty() ? total : extra);
    }
}

DraftPatch& DraftView::add_patch(DraftPatch patch) noexcept {
    patches.push_back(std::move(patch));
    for (std::size_t index = by_link_.empty() ? 0 : patches.size() - 1;
         patches.size() > few_patches && index != patches.size(); ++index) {
        by_link_.insert(link_to(patches[index].entity), narrow(index));
    }
    return patches.back();
}

void DraftView::reserve_batch() {
    make_room(by_slot_, by_slot_.size() + 1);
}

void DraftView::add_batch(std::pmr::list<StagedBatch>& made) noexcept {
    StagedBatch& batch = made.front();
    batches.splice(batches.end(), made);
    const std::uint32_t first = batch.ids.front().index();
    auto entry = by_slot_.insert(std::ranges::upper_bound(by_slot_, first, {}, &BatchEntry::first),
                                 {first, batch.ids.back().index(), &batch});
    for (entry += entry == by_slot_.begin() ? 1 : 0; entry != by_slot_.end(); ++entry) {
        entry->reach = std::max(entry->reach, entry[-1].reach);
    }
}

const LinkImage& DraftView::base_links() const noexcept {
    return (version ? version->image() : Image::blank()).links;
}

const TreeNode& DraftView::node(Link link) const noexcept {
    return version ? tree.node(link) : base_links().node(link);
}

std::string_view DraftView::name(Link link) const noexcept {
    return base_links().name(link);
}

Link DraftView::find_child(Link parent, std::string_view wanted) const noexcept {
    return base_links().find_child(parent, wanted);
}

const PairSource* DraftView::pairs(const TypeInfo& type) const {
    return base_links().pairs(type);
}

const PairSource* DraftView::pairs(ComponentId id) const {
    return base_links().pairs(id);
}

std::vector<const PairSource*> DraftView::all_pairs() const {
    return base_links().all_pairs();
}

} // namespace varve::detail

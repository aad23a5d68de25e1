#include "concurrent/version.hpp"

#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "history/tracker.hpp"

namespace varve::detail {

Shared<Version> Version::capture(WorldState& world) {
    Snapshot snapshot = detail::capture(world);
    Archive& archive = *Tracker::of(world).archive;
    Shared<Version> version = create(archive, 0, archive, std::move(snapshot));
    const Vector<Component*>& components = world.registry.all();
    version->origins_ = Origins::create(archive, components.size() * sizeof(void*));
    std::ranges::transform(components, version->origins_->types(), &Component::origin);
    return version;
}

Version::Version(Archive& memory, Snapshot snapshot) noexcept
    : archive(memory), base(std::move(snapshot)), live(base.size()) {}

std::uint32_t Version::index_of(const TypeInfo& type) const {
    const Layout& layout = *image().layout;
    const std::uint32_t index =
        type.module != nullptr
            ? layout.find(type)
            : layout.find(static_cast<const Component*>(type.described)->public_id);
    if (index != Layout::none && layout.types[index].transient) [[unlikely]] {
        fail(Errc::invalid_component, "cannot use ", layout.types[index].info.name,
             " in a transaction: it is transient, and so in no snapshot. Use the SharedWorld.");
    }
    return index;
}

const TypeInfo* Version::origin_of(ComponentId id) const {
    const std::uint32_t index = image().layout->find(id);
    return index != Layout::none ? origins_->types()[index] : nullptr;
}

const Version::Leaf* Version::leaf_at(std::uint32_t slot) const noexcept {
    std::uint32_t digits = slot;
    for (const Branch* branch = root_.get(); branch != nullptr; digits >>= digit_bits) {
        const Branch::Place& place = branch->places[digits % width];
        if (place.leaf) {
            return place.leaf->patch.entity.index() == slot ? place.leaf.get() : nullptr;
        }
        branch = place.branch.get();
    }
    return nullptr;
}

Entity Version::occupant(std::uint32_t slot) const noexcept {
    if (const Leaf* const leaf = leaf_at(slot)) {
        return leaf->patch.is_destroyed ? Entity{} : leaf->patch.entity;
    }
    const Record record = Image::record(image().index, slot);
    return record.location ? entity_at(slot, record.generation) : Entity{};
}

Found Version::find(Entity entity, const TypeInfo& type, std::uint32_t index) const {
    const auto in_image = [&] { return image().find(entity, index); };
    const Leaf* const leaf = leaf_at(entity.index());
    return leaf != nullptr ? leaf->patch.find(entity, type, in_image) : in_image();
}

void Version::publish(Shared<Version>& version, const DraftPatch& patch) {
    if (patch.is_new ? patch.is_destroyed : !patch.is_destroyed && patch.edits.empty()) {
        return;
    }
    if (!version->is_unique()) {
        Shared<Version> copy = create(version->archive, 0, version->archive, version->base);
        copy->live = version->live;
        copy->patch_count = version->patch_count;
        copy->root_ = version->root_;
        copy->origins_ = version->origins_;
        version = std::move(copy);
    }
    Shared<Leaf>& place = version->place_for(patch.entity.index());
    version->patch_count += place ? 0U : 1U;
    place = version->merge(patch.is_new ? nullptr : place.get(), patch);
    version->live += patch.is_new ? 1U : 0U;
    version->live -= patch.is_destroyed ? 1U : 0U;
}

// Every branch on the way becomes this version's alone.
Shared<Version::Leaf>& Version::place_for(std::uint32_t slot) {
    Shared<Branch>* link = &root_;
    Shared<Leaf> displaced;
    for (std::uint32_t shift = 0;; shift += digit_bits) {
        if (!*link || !(*link)->is_unique()) {
            Shared<Branch> own = Branch::create(archive, 0);
            if (*link) {
                std::ranges::copy((*link)->places, own->places);
            }
            *link = std::move(own);
        }
        if (displaced) {
            const std::uint32_t digit = (displaced->patch.entity.index() >> shift) % width;
            (*link)->places[digit].leaf = std::exchange(displaced, {});
        }
        Branch::Place& place = (*link)->places[(slot >> shift) % width];
        if (!place.branch && (!place.leaf || place.leaf->patch.entity.index() == slot)) {
            return place.leaf;
        }
        displaced = std::exchange(place.leaf, {});
        link = &place.branch;
    }
}

void Version::Leaf::add(Edit edit) noexcept {
    std::construct_at(patch.edits.data() + patch.edits.size(), std::move(edit));
    patch.edits = {patch.edits.data(), patch.edits.size() + 1};
}

Shared<Version::Leaf> Version::merge(const Leaf* earlier, const DraftPatch& patch) const {
    const std::span<const Edit> kept =
        earlier != nullptr && !patch.is_destroyed ? earlier->patch.edits : std::span<Edit>();
    const std::span<const Edit> added =
        std::span(patch.edits).first(patch.is_destroyed ? 0 : patch.edits.size());
    Shared<Leaf> leaf =
        Leaf::create(archive, (kept.size() + added.size()) * sizeof(Edit), patch.entity);
    leaf->patch.is_new = patch.is_new || (earlier != nullptr && earlier->patch.is_new);
    leaf->patch.is_destroyed = patch.is_destroyed;
    for (const Edit& edit : kept) {
        if (find_edit(added, *edit.type) == nullptr) {
            leaf->add(edit);
        }
    }
    for (const Edit& edit : added) {
        const Edit* const giver = edit.presence == Presence::absent ? nullptr
                                  : edit.gives                      ? &edit
                                                                    : find_edit(kept, *edit.type);
        leaf->add({edit.type, giver != nullptr ? giver->value : Shared<Value>(), edit.presence});
    }
    return leaf;
}

} // namespace varve::detail

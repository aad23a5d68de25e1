#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <varve/snapshot.hpp>

#include "concurrent/patch.hpp"
#include "history/image.hpp"

namespace varve::detail {

struct WorldState;

// A committed state that transactions read: a snapshot, and a patch for each entity that commits
// have changed since. Patches leave links alone.
//
// The patches are in a trie by slot. Publishing copies the path to a patch, or changes it in place
// if nobody shares it. So a commit costs what it wrote, and an old value goes with its last reader.
class Version : public Node<Version> {
public:
    // With more patches than this, a new snapshot is the cheaper way on.
    static constexpr std::size_t most_patches = 4096;

    static Shared<Version> capture(WorldState& world);

    // Brings `version` up to date with one patch. If this throws, it is no longer true.
    static void publish(Shared<Version>& version, const DraftPatch& patch);

    Version(Archive& memory, Snapshot snapshot) noexcept;

    [[nodiscard]] const Image& image() const noexcept { return SnapshotAccess::image(base); }

    // The type's index in the image's layout, or `Layout::none`. Throws if it is transient.
    [[nodiscard]] std::uint32_t index_of(const TypeInfo& type) const;

    // Null for an id that is newer than the snapshot.
    [[nodiscard]] const TypeInfo* origin_of(ComponentId id) const;

    [[nodiscard]] Entity occupant(std::uint32_t slot) const noexcept;
    [[nodiscard]] Found find(Entity entity, const TypeInfo& type, std::uint32_t index) const;

    [[nodiscard]] bool is_patched(Entity entity) const noexcept {
        return leaf_at(entity.index()) != nullptr;
    }

    [[nodiscard]] std::span<const Edit> edits_at(std::uint32_t slot) const noexcept {
        const Leaf* const leaf = leaf_at(slot);
        return leaf != nullptr ? leaf->patch.edits : std::span<Edit>();
    }

    // Calls `visit(Entity)` for each live entity that has a patch.
    template <class Visit>
    void for_each_patched(Visit visit) const {
        visit_leaves(root_.get(), visit);
    }

    Archive& archive;
    const Snapshot base;
    std::size_t live = 0;
    std::size_t patch_count = 0;

private:
    static constexpr std::uint32_t digit_bits = 4;
    static constexpr std::uint32_t width = 1U << digit_bits;

    struct Leaf : Node<Leaf> {
        explicit Leaf(Entity entity) noexcept
            : patch{entity, {reinterpret_cast<Edit*>(spare_bytes()), 0}} {}
        ~Leaf() { std::destroy(patch.edits.begin(), patch.edits.end()); }

        // It was made with room for this.
        void add(Edit edit) noexcept;

        Patch<std::span<Edit>> patch;
    };

    // Each place has a branch, a leaf or neither.
    struct Branch : Node<Branch> {
        struct Place {
            Shared<Branch> branch;
            Shared<Leaf> leaf;
        };

        Place places[width];
    };

    // The recursion is as deep as a slot has digits.
    template <class Visit>
    static void visit_leaves(const Branch* branch, Visit& visit) {
        for (std::uint32_t digit = 0; branch != nullptr && digit < width; ++digit) {
            const Branch::Place& place = branch->places[digit];
            if (place.leaf && !place.leaf->patch.is_destroyed) {
                visit(place.leaf->patch.entity);
            }
            visit_leaves(place.branch.get(), visit);
        }
    }

    [[nodiscard]] const Leaf* leaf_at(std::uint32_t slot) const noexcept;
    [[nodiscard]] Shared<Leaf>& place_for(std::uint32_t slot);
    [[nodiscard]] Shared<Leaf> merge(const Leaf* earlier, const DraftPatch& patch) const;

    Shared<Branch> root_;
    // By component id. A type that was described at run time is known by the world's own copy.
    struct Origins : Node<Origins> {
        [[nodiscard]] const TypeInfo** types() const noexcept {
            return reinterpret_cast<const TypeInfo**>(spare_bytes());
        }
    };
    Shared<Origins> origins_;
};

} // namespace varve::detail

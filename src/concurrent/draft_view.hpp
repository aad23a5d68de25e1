#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory_resource>

#include "concurrent/staged_batch.hpp"
#include "concurrent/tree_draft.hpp"
#include "concurrent/version.hpp"

namespace varve::detail {

// The world as one transaction sees it: its own patches and batches, over the version that it began
// with. No two of its entities share a slot. Reading it touches nothing of the live world.
class DraftView final : public LinkSource {
public:
    // An `attach`, or with a null parent a `detach`.
    struct Relink {
        Entity child;
        Entity parent;
    };

    // Where a batch has an entity.
    struct StagedRow {
        explicit operator bool() const noexcept { return batch != nullptr; }

        StagedBatch* batch = nullptr;
        std::size_t row = 0;
    };

    DraftView(Account& account, Shared<Version> start) noexcept;
    DraftView(const DraftView&) = delete;
    DraftView& operator=(const DraftView&) = delete;
    ~DraftView() = default;

    // Frees all that was written. Without a version, it is a view of nothing.
    void clear() noexcept;

    [[nodiscard]] bool alive(Entity entity) const noexcept { return link_if_alive(entity) != 0; }

    // `index` is from `Version::index_of`. Only `see` gives a value that a prefab shares.
    [[nodiscard]] Found find(Entity entity, const TypeInfo& type, std::uint32_t index) const;
    [[nodiscard]] Found see(Entity entity, const TypeInfo& type, std::uint32_t index) const;

    // Whether the entity has a pair whose other end is alive.
    [[nodiscard]] bool is_related(Entity entity, std::uint32_t relation) const noexcept;

    // The position of the slot's patch, or else the number of patches.
    [[nodiscard]] std::size_t patch_index(std::uint32_t slot) const noexcept;
    [[nodiscard]] const DraftPatch* patch_at(std::uint32_t slot) const noexcept;
    [[nodiscard]] StagedRow staged(std::uint32_t slot) const noexcept;

    // The patch of a live entity, with room for one more edit. An empty patch changes nothing.
    DraftPatch& prepare(Entity entity);

    // After the first, the second cannot fail.
    void reserve_patches(std::size_t extra);
    DraftPatch& add_patch(DraftPatch patch) noexcept;

    // The same for a batch, which is alone in its list.
    void reserve_batch();
    void add_batch(std::pmr::list<StagedBatch>& made) noexcept;

    // Calls `visit(const TypeInfo&)` for each type in the slot's patches and batch.
    template <class Visit>
    void for_each_written_type(Entity entity, Visit visit) const {
        const auto visit_edit = [&](const Edit& edit) { visit(*edit.type); };
        std::ranges::for_each(version->edits_at(entity.index()), visit_edit);
        if (const DraftPatch* const patch = patch_at(entity.index())) {
            std::ranges::for_each(patch->edits, visit_edit);
        }
        if (const StagedRow at = staged(entity.index())) {
            at.batch->for_each_type(visit);
        }
    }

    [[nodiscard]] Entity occupant(Link link) const noexcept override;
    [[nodiscard]] const TreeNode& node(Link link) const noexcept override;
    [[nodiscard]] std::uint64_t tree_version() const noexcept override { return tree.version; }

    // No view of names or relations is given out, so these are as the transaction began.
    [[nodiscard]] std::string_view name(Link link) const noexcept override;
    [[nodiscard]] Link find_child(Link parent, std::string_view wanted) const noexcept override;
    [[nodiscard]] const PairSource* pairs(const TypeInfo& type) const override;
    [[nodiscard]] const PairSource* pairs(ComponentId id) const override;
    [[nodiscard]] std::vector<const PairSource*> all_pairs() const override;
    [[nodiscard]] std::pmr::memory_resource* scratch() const noexcept override { return &account_; }

    [[nodiscard]] const LinkImage& base_links() const noexcept;

private:
    // Batches are listed by their first slots. Their ranges seldom overlap.
    struct BatchEntry {
        std::uint32_t first = 0;
        std::uint32_t reach = 0; // The highest slot of this batch and those before it.
        StagedBatch* batch = nullptr;
    };

    // Up to this many patches are searched one by one.
    static constexpr std::size_t few_patches = 8;

    Account& account_;
    alignas(std::max_align_t) std::byte local_[512];

public:
    std::pmr::monotonic_buffer_resource memory{local_, sizeof local_, &account_};
    Shared<Version> version;
    Vector<DraftPatch> patches{&memory};
    std::pmr::list<StagedBatch> batches{&account_};
    Vector<Relink> relinks{&account_};
    TreeDraft tree;
    std::size_t live;

private:
    FlatMap<std::uint32_t> by_link_{account_};
    Vector<BatchEntry> by_slot_{&account_};
};

} // namespace varve::detail

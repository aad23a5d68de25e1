#pragma once

#include <cstddef>
#include <cstdint>

#include "history/image.hpp"
#include "history/link_tracker.hpp"
#include "history/value_hasher.hpp"
#include "world/state.hpp"

namespace varve::detail {

// What a world has changed since its last snapshot or restore, and since its last hash.
//
// The storage keeps one set of dirty bits. `collect` moves them into two sets here, which snapshots
// and hashes each clear at their own pace.
class Tracker final : public Attachment {
public:
    struct StripTrack {
        Word unsaved = 0; // The blocks that may differ from the base's.
        Word unhashed = 0;
        std::uint64_t hash = 0; // The sum of its blocks' hashes.
    };

    struct PageTrack {
        explicit PageTrack(Account& account) noexcept : strips(&account), block_hashes(&account) {}

        std::uint64_t serial = 0;
        std::uint32_t rows = 0;
        bool unsaved = false; // These two summarise the strips.
        bool unhashed = false;
        bool in_base = false;      // The base's page of this id is this very page.
        Vector<StripTrack> strips; // As in a PageImage. Empty for a transient component's page.
        Vector<std::uint64_t> block_hashes; // Strip after strip.
    };

    struct ResourceTrack {
        Shared<Strip> saved; // The value as of `saved_version`.
        std::uint64_t saved_version = 0;
        std::uint64_t hash = 0;
        std::uint64_t hashed_version = 0;
    };

    static Tracker& of(WorldState& world);

    explicit Tracker(WorldState& state) noexcept;

    void dispose() noexcept override;
    void shrink() noexcept override;
    [[nodiscard]] MemoryUse memory() const noexcept override;

    void collect();

    // Makes `image` the base: the world is now exactly as it says. It may be null.
    void rebase(Shared<Image> image) noexcept;

    // Whether the world has the base's pages and tables.
    [[nodiscard]] bool has_base_layout() const noexcept;

    // The component that a resource's type is registered as, if any.
    [[nodiscard]] const Component* component_of(const Resources::Entry& resource) const {
        return world.registry.find(*resource.type);
    }

    WorldState& world;
    Shared<Archive> archive; // Made by the first snapshot.
    Shared<Image> base;

    Vector<PageTrack> pages;  // By id.
    Vector<StripTrack> index; // By page of slots. Only snapshots read the bits of sparse sets.
    Vector<std::uint64_t> index_block_hashes;
    Vector<ResourceTrack> resources; // By entry.
    Vector<ValueHasher> hashers;     // By component id.
    LinkTracker links;               // It has flags of its own.
    bool any_unsaved = true;
    bool any_unhashed = true;
    std::uint64_t storage_hash = 0;

private:
    void collect_page(PageTrack& track, Page& page);

    std::uint64_t base_page_epoch_ = 0;
    std::uint64_t base_table_generation_ = 0;
    std::size_t base_table_count_ = 0;
};

// Brings the records up to date with the ids of dropped buffers.
void bury_dropped_ids(WorldState& world);

// Throws unless the world is at rest.
void check_at_rest(const WorldState& world, std::string_view verb);

// Takes a snapshot. No change may be in progress, and no open iteration may write.
Snapshot capture(WorldState& world);

} // namespace varve::detail

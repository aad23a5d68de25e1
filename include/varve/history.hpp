// Snapshots, rollback, state hashes and diffs.
//
// `snapshot`, `restore` and `state_hash` cost what changed since the last such call. They update
// the world's change tracker, so no other thread may use the world meanwhile. A write through a
// reference that was obtained before one of them is not seen by the next: ask for it again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include <varve/diff.hpp>
#include <varve/snapshot.hpp>
#include <varve/varve.hpp>

namespace varve {

/// Copies the blocks written since the last snapshot or restore, and shares the rest.
///
/// Throws, changing nothing, during an iteration or if a value is neither copyable nor transient.
/// The memory comes from the world's memory resource, which must outlive the snapshot.
[[nodiscard]] Snapshot snapshot(const World& world);

/// Gives the world the snapshot's ids, free ids, order, values, enabled bits, links and resources.
/// Ids made in the future that this discards will be issued again.
///
/// Queries and `Ref`s keep working, and `Changed` and `Added` report what the restore altered.
/// Entities that stay alive keep their transient components and the addresses of stable ones.
///
/// The snapshot may be of any world whose types agree with this one's in name, layout and options.
/// Throws, changing nothing, if they do not, during an iteration, or while a `Commands` has
/// commands waiting. If it fails later, for want of memory, the types may be registered already.
/// Of the observers, only those of `on_restore` run, once the world is restored.
void restore(World& world, const Snapshot& snapshot);

/// A new world in the snapshot's state, with the same component ids.
[[nodiscard]] World fork(const Snapshot& snapshot, const WorldOptions& options = {});

/// Covers ids, free ids, row order, enabled bits, resources, values, names, and parents and pairs
/// with their order; never padding, component ids or transient components. It is no defence
/// against a deliberate collision.
///
/// A type that is not plain data needs `std::uint64_t varve_hash(const T&)` declared beside it, or
/// this throws. Hashes agree between compilers for components that were given a name.
[[nodiscard]] std::uint64_t state_hash(const World& world);

/// The hash that the world had. It reads the pages that no snapshot hashed before has shared.
[[nodiscard]] std::uint64_t state_hash(const Snapshot& snapshot);

/// The same, sooner if `nearby` has been hashed: of their components, it reads only the blocks that
/// differ. It reads all links.
[[nodiscard]] std::uint64_t state_hash(const Snapshot& snapshot, const Snapshot& nearby);

struct HistoryOptions {
    /// The most ticks to keep; at least 1.
    std::size_t ticks = 60;
    /// The oldest ticks are dropped to stay within this, but never the newest.
    std::size_t max_bytes = ~std::size_t{0};
};

/// The latest recorded ticks of one `World` object, which must outlive calls of `record` and
/// `rewind`.
class History {
public:
    explicit History(World& world, const HistoryOptions& options = {});

    /// Records the world as the tick after the newest, or as tick 0, and returns that number.
    std::uint64_t record();

    /// Records the world as `tick`, in place of that tick and any later ones.
    void record(std::uint64_t tick);

    /// Restores `tick` and drops the later ones. Throws, changing nothing, if it is not held or
    /// `restore` throws.
    void rewind(std::uint64_t tick);

    /// Throws if the tick is not held.
    [[nodiscard]] Snapshot at(std::uint64_t tick) const;

    [[nodiscard]] bool contains(std::uint64_t tick) const noexcept;

    /// Those that are held, oldest first.
    [[nodiscard]] std::vector<std::uint64_t> ticks() const;

    /// Both throw if no tick is held.
    [[nodiscard]] std::uint64_t oldest() const;
    [[nodiscard]] std::uint64_t newest() const;

    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
    [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }

    /// What the ticks hold together, with blocks that neighbours share counted once.
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    void clear() noexcept;

private:
    struct Entry {
        std::uint64_t tick = 0;
        Snapshot snapshot;
        std::size_t gained = 0; // Bytes that the entry before it does not hold.
    };

    [[nodiscard]] const Entry* find(std::uint64_t tick) const noexcept;
    void check_not_empty() const;
    void drop_newest() noexcept;
    void drop_oldest() noexcept;

    World* world_;
    HistoryOptions options_;
    std::deque<Entry> entries_;
    std::size_t bytes_ = 0;
};

} // namespace varve

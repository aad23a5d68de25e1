#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <varve/entity.hpp>
#include <varve/snapshot.hpp>

namespace varve {

/// How one component of one entity, or one resource, differs between two snapshots.
struct Difference {
    enum class Kind : std::uint8_t {
        added,
        removed,
        changed,
        enabled,
        disabled,
        /// It may have changed, but its type is not plain data and has no `varve_hash`.
        unknown,
    };

    Entity entity; ///< Null for a resource.
    std::string component;
    Kind kind = Kind::changed;

    bool operator==(const Difference&) const = default;
};

/// How one entity's parent, children, name or pairs differ between two snapshots.
///
/// A list counts as reordered if the members that it has in both are in another order.
struct LinkDifference {
    enum class Kind : std::uint8_t {
        parent_changed,
        children_reordered,
        name_changed,
        pair_added,
        pair_removed,
        pair_changed,
        /// As `Difference::Kind::unknown`, for the pair's value.
        pair_unknown,
        targets_reordered,
        sources_reordered,
    };

    Entity entity; ///< For a pair, its source. A symmetric pair is listed for one end only.
    Kind kind = Kind::parent_changed;
    std::string relation{}; ///< Empty for the first three kinds.
    Entity target{};        ///< Null unless it is about one pair.

    bool operator==(const LinkDifference&) const = default;
};

/// All that differs between two snapshots. Lists are sorted by slot, and then by name.
struct Diff {
    std::vector<Entity> added;
    std::vector<Entity> removed;

    /// For the entities that are alive in both.
    std::vector<Difference> components;
    std::vector<LinkDifference> links;

    std::vector<Difference> resources;

    /// The same entities have the same components, but are iterated in another order.
    bool reordered = false;

    /// A slot that is free in both would give another id.
    bool free_ids_differ = false;

    [[nodiscard]] bool empty() const noexcept {
        return added.empty() && removed.empty() && components.empty() && links.empty() &&
               resources.empty() && !reordered && !free_ids_differ;
    }
};

/// What turns `before` into `after`. It skips the blocks that they share.
///
/// They may be of different worlds, as when looking for a desync: components match by name.
[[nodiscard]] Diff diff(const Snapshot& before, const Snapshot& after);

/// One line for each difference, such as "42v3: Position changed".
[[nodiscard]] std::string to_string(const Diff& diff);

} // namespace varve

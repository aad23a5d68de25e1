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

/// All that differs between two snapshots. Lists are sorted by slot, and then by name.
struct Diff {
    std::vector<Entity> added;
    std::vector<Entity> removed;

    /// For the entities that are alive in both.
    std::vector<Difference> components;
    std::vector<Difference> resources;

    /// The same entities have the same components, but are iterated in another order.
    bool reordered = false;

    /// A slot that is free in both would give another id.
    bool free_ids_differ = false;

    [[nodiscard]] bool empty() const noexcept {
        return added.empty() && removed.empty() && components.empty() && resources.empty() &&
               !reordered && !free_ids_differ;
    }
};

/// What turns `before` into `after`. It skips the blocks that they share.
///
/// They may be of different worlds, as when looking for a desync: components match by name.
[[nodiscard]] Diff diff(const Snapshot& before, const Snapshot& after);

/// One line for each difference, such as "42v3: Position changed".
[[nodiscard]] std::string to_string(const Diff& diff);

} // namespace varve

#pragma once

#include <cstddef>
#include <vector>

#include <varve/history.hpp>

namespace varve {

struct MergeOptions {
    /// If it is not null, the roots become its last children.
    Entity parent{};
};

/// Which entity a merge made from which.
class EntityMap {
public:
    /// Null for an id that was not alive in the source.
    [[nodiscard]] Entity operator[](Entity source) const noexcept {
        return source.index() < entries_.size() && entries_[source.index()].source == source
                   ? entries_[source.index()].copy
                   : Entity{};
    }

    /// The new entities, in the order in which the source iterates.
    [[nodiscard]] const std::vector<Entity>& entities() const noexcept { return copies_; }

private:
    friend EntityMap merge(World& world, const Snapshot& source, const MergeOptions& options);

    struct Entry {
        Entity source;
        Entity copy;
    };

    std::vector<Entry> entries_; // By the source's slots.
    std::vector<Entity> copies_;
};

/// Adds copies of a snapshot's entities under new ids, with their values, enabled bits and links,
/// and those of its resources that the world lacks. The state of schedules is not copied.
///
/// It is one change, as applying a command buffer is. `Entity` fields that are declared or listed
/// point to the copies before any observer runs, and are null if they pointed to a dead entity.
///
/// Throws as `restore` does if the types disagree, and if a root has the name of a new sibling.
EntityMap merge(World& world, const Snapshot& source, const MergeOptions& options = {});

} // namespace varve

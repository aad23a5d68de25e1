#pragma once

#include <cstddef>
#include <span>

#include <varve/entity.hpp>
#include <varve/entity_range.hpp>

namespace varve {

class Snapshot;
class World;

namespace detail {
struct Lookup;
}

/// The parent-child links of a world or a snapshot, to read. A view: pass it by value.
///
/// Every member accepts any id. A dead entity has no parent and no children.
class HierarchyView {
public:
    /// Null for a root.
    [[nodiscard]] Entity parent(Entity child) const noexcept;

    /// In order. Only the verbs of `Hierarchy` change that order.
    [[nodiscard]] EntityRange children(Entity parent) const noexcept {
        return follow(detail::Path::children, parent);
    }

    /// The parent first and the root last.
    [[nodiscard]] EntityRange ancestors(Entity entity) const noexcept {
        return follow(detail::Path::ancestors, entity);
    }

    /// Depth first: each child in order, followed by its own descendants.
    [[nodiscard]] EntityRange descendants(Entity entity) const noexcept {
        return follow(detail::Path::descendants, entity);
    }

    /// The number of ancestors. This and `root` take a step for each.
    [[nodiscard]] std::size_t depth(Entity entity) const noexcept;

    /// The entity itself if it has no parent, and null if it is dead.
    [[nodiscard]] Entity root(Entity entity) const noexcept;

    /// False for an entity and itself.
    [[nodiscard]] bool is_ancestor(Entity ancestor, Entity entity) const noexcept;

protected:
    friend class Snapshot;
    friend class World;

    explicit HierarchyView(const detail::LinkSource& links) noexcept : links_(&links) {}

private:
    [[nodiscard]] EntityRange follow(detail::Path path, Entity origin) const noexcept {
        return EntityRange({links_, nullptr, origin, path});
    }

    const detail::LinkSource* links_;
};

/// The parent-child links of one world. A view: pass it by value.
///
/// Links make no tables and move no rows, so they can change while a query iterates; that iteration
/// goes on with the links it began with. Destroying an entity destroys its descendants.
///
/// A verb throws, changing nothing, if an entity is dead, a link would close a cycle, or two
/// siblings would have one name. Roots count as siblings.
class Hierarchy : public HierarchyView {
public:
    /// Makes `child` the last child of `parent`, replacing any earlier link.
    ///
    /// Under a `Prefab`, a child without that tag gains it with its descendants, which moves them.
    void attach(Entity child, Entity parent);

    /// Attaches `child` to the parent of `sibling`, just before it. Throws if that is a root.
    void attach_before(Entity child, Entity sibling);

    /// Makes `child` a root. False if it was one, or is dead.
    bool detach(Entity child);

    /// `attach` for each child in turn, all or nothing.
    void attach_batch(std::span<const Entity> children, Entity parent);

    /// Skips roots and dead ids, and returns how many it detached.
    std::size_t detach_batch(std::span<const Entity> children);

    /// Throws unless `order` has each of the children exactly once.
    void reorder(Entity parent, std::span<const Entity> order);

    /// Gives `Disabled` to the entity and to the descendants that it has now.
    void disable_subtree(Entity root);

    /// Takes `Disabled` from the entity and from all its descendants.
    void enable_subtree(Entity root);

private:
    friend class World;

    explicit Hierarchy(detail::Lookup& world) noexcept;

    detail::Lookup* world_;
};

} // namespace varve

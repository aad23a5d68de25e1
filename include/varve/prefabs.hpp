#pragma once

#include <initializer_list>
#include <span>

#include <varve/component.hpp>
#include <varve/detail/type_info.hpp>
#include <varve/entity.hpp>

namespace varve {

class Snapshot;
class World;

namespace detail {
class LinkSource;
struct Lookup;
} // namespace detail

/// What the entities of a world or a snapshot were made from. A view: pass it by value.
///
/// These read the `IsA` and `HasSlot` relations, and accept any id.
class PrefabsView {
public:
    /// The first base. For a part of an instance, the part of the prefab that it was made from.
    /// Null if there is none, or it was destroyed.
    [[nodiscard]] Entity prefab_of(Entity instance) const;

    /// Whether the entity was made from `prefab` or from any variant of it.
    [[nodiscard]] bool is_a(Entity entity, Entity prefab) const;

    /// The instance's own entity for a slot of its prefab, even if that was since attached
    /// elsewhere. Null if there is none.
    [[nodiscard]] Entity slot(Entity instance, Entity part) const;

protected:
    friend class Snapshot;
    friend class World;

    explicit PrefabsView(const detail::LinkSource& links) noexcept : links_(&links) {}

private:
    const detail::LinkSource* links_;
};

/// Makes entities from one world's prefabs. A view: pass it by value.
///
/// A prefab is an entity tagged `Prefab`, with its descendants. Each component is passed on as its
/// `OnInstantiate` says, enabled or not. Children keep their order and names. Pairs and listed
/// `Entity` fields that point into the prefab point into the new entities.
///
/// Editing a prefab changes later instances only, except for its shared components, which every
/// instance reads in place.
///
/// A verb throws, changing nothing, if an entity is dead, a base is not a prefab, or a value that
/// is to be copied cannot be.
class Prefabs : public PrefabsView {
public:
    /// The new root has no parent and no name, and no part has the `Prefab` tag. It moves no row,
    /// so it is legal during an iteration.
    Entity instantiate(Entity prefab);

    /// One instance for each element of `ids`, which get the roots.
    void instantiate(Entity prefab, std::span<Entity> ids);

    /// A new prefab that inherits from these bases. Of several values, the first base's wins.
    Entity variant(std::span<const Entity> bases);
    Entity variant(std::initializer_list<Entity> bases) {
        return variant(std::span(bases.begin(), bases.size()));
    }
    Entity variant(Entity base) { return variant(std::span(&base, 1)); }

    /// Adds a base to an entity that exists, which is a variant if it is a prefab and otherwise an
    /// instance. It keeps what it has and gains the rest. A child of the base that has a namesake
    /// among the entity's is inherited by that one. Throws if the base is made from the entity.
    void inherit(Entity entity, Entity base);

    /// Lets `slot` find the copy of `part` in later instances and variants. Throws unless `part` is
    /// a descendant of the prefab.
    void add_slot(Entity prefab, Entity part);

    /// Gives the entity its own copy of a shared value, enabled or not, unless it has one, and
    /// returns that as `get_mut` does. `set` overrides too, and `remove` goes back to the shared
    /// value.
    template <class T>
    T& override(Entity entity) {
        return *static_cast<T*>(override(entity, detail::component_type<T>()));
    }

    void* override(Entity entity, ComponentId id);

private:
    friend class World;

    explicit Prefabs(detail::Lookup& world) noexcept;

    void* override(Entity entity, const detail::TypeInfo& type);

    detail::Lookup* world_;
};

} // namespace varve

#pragma once

#include <span>
#include <string>
#include <string_view>

#include <varve/entity.hpp>

namespace varve {

class Snapshot;
class World;

namespace detail {
class LinkSource;
struct Lookup;
} // namespace detail

/// The names of the entities of a world or a snapshot, to read. A view: pass it by value.
///
/// A path is names joined by dots, from a root down. In it, `\.`, `\\` and `\#` stand for a dot, a
/// backslash and a `#` that are part of a name, and `#42v3` for the entity of that id.
class NamesView {
public:
    /// Empty if the entity has no name or is dead. Valid until a name changes or an entity dies.
    [[nodiscard]] std::string_view get(Entity entity) const noexcept;

    /// The path that `find` turns back into this entity. Empty if it is dead.
    [[nodiscard]] std::string path(Entity entity) const;

    /// Null if there is none. Each segment takes constant time in a world; a snapshot searches the
    /// siblings.
    [[nodiscard]] Entity find(std::string_view path) const { return find(Entity{}, path); }

    /// The same for a path that starts at the children of `parent`, or at the roots if it is null.
    [[nodiscard]] Entity find(Entity parent, std::string_view path) const;

    /// Takes `name` as it is, with no dots or escapes to read.
    [[nodiscard]] Entity find_child(Entity parent, std::string_view name) const noexcept;

protected:
    friend class Snapshot;
    friend class World;

    explicit NamesView(const detail::LinkSource& links) noexcept : links_(&links) {}

private:
    const detail::LinkSource* links_;
};

/// The names of one world's entities. A view: pass it by value.
///
/// A name is any UTF-8 of 1 to `limits::name_size` bytes, compared byte by byte. It is unique among
/// siblings, and roots count as siblings. Naming moves no row.
class Names : public NamesView {
public:
    /// Throws, changing nothing, if the entity is dead, or the name is not valid or is a sibling's.
    void set(Entity entity, std::string_view name);

    /// `set` for each entity in turn, all or nothing. Throws if the lengths differ.
    void set_batch(std::span<const Entity> entities, std::span<const std::string_view> names);

    /// False if the entity had no name, or is dead.
    bool remove(Entity entity);

private:
    friend class World;

    explicit Names(detail::Lookup& world) noexcept;

    detail::Lookup* world_;
};

} // namespace varve

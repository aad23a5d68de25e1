#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <varve/copyable.hpp>
#include <varve/entity.hpp>
#include <varve/schema.hpp>

namespace varve {

namespace detail {
class Registry;
}

/// Where a component's values live. It changes speed and row order, never what a call means.
enum class Storage : std::uint8_t {
    table,       ///< A column in the entity's archetype table. The fastest to iterate.
    interleaved, ///< Side by side with the entity's other interleaved components.
    sparse,      ///< Its own dense pages. Adding and removing it never moves the entity.
    stable,      ///< A pooled allocation that never moves.
};

/// Queries skip an entity with this tag unless they name it.
struct Disabled {};

/// Marks a template for other entities. Queries skip it unless they name the tag. An entity that
/// gains the tag passes it to its descendants, and to those attached under it later.
struct Prefab {};

/// The transitive relation from an instance or a variant to its bases. Only the verbs of
/// `Prefabs`, and their like in `Commands`, add pairs.
struct IsA {};

/// The relation from a prefab, and from each of its instances, to the parts that are slots.
struct HasSlot {};

/// What an instance gets of a prefab's component.
enum class OnInstantiate : std::uint8_t {
    copy,
    /// It reads the prefab's value until it is given its own. `has`, `get` and const query terms
    /// see the shared value; whatever writes, toggles, removes or observes sees only its own.
    share,
    skip,
};

/// Where a component holds an `Entity` that must follow when entities are copied.
class EntityField {
public:
    /// For example `&Follow::leader`.
    template <class T>
    EntityField(Entity T::* member) noexcept {
        alignas(T) static std::byte probe[sizeof(T)];
        const Entity* const field = &(reinterpret_cast<const T*>(probe)->*member);
        offset_ = static_cast<std::size_t>(reinterpret_cast<const std::byte*>(field) - probe);
        owner_size_ = sizeof(T);
    }

    /// In bytes from the start of the value: for arrays, nested members and run-time types.
    [[nodiscard]] static EntityField at(std::size_t offset) noexcept { return {offset, 0}; }

    [[nodiscard]] std::size_t offset() const noexcept { return offset_; }

    /// Whether it can be a field of a type of this size.
    [[nodiscard]] bool fits(std::size_t size) const noexcept {
        return (owner_size_ == 0 || owner_size_ == size) && size >= sizeof(Entity) &&
               offset_ <= size - sizeof(Entity);
    }

private:
    EntityField(std::size_t offset, std::size_t owner_size) noexcept
        : offset_(offset), owner_size_(owner_size) {}

    std::size_t offset_ = 0;
    std::size_t owner_size_ = 0;
};

/// A component type within one world. The default is null.
///
/// Another world refuses the id, unless it registered the same name in the same position.
class ComponentId {
public:
    constexpr ComponentId() noexcept = default;

    /// The position in the world's order of registration, counting from 0.
    [[nodiscard]] constexpr std::uint32_t index() const noexcept { return index_; }

    constexpr explicit operator bool() const noexcept { return index_ != null_index; }

    friend constexpr std::strong_ordering operator<=>(ComponentId, ComponentId) noexcept = default;

private:
    friend class detail::Registry;

    static constexpr std::uint32_t null_index = ~std::uint32_t{0};

    constexpr ComponentId(std::uint32_t index, std::uint32_t check) noexcept
        : index_(index), check_(check) {}

    std::uint32_t index_ = null_index;
    std::uint32_t check_ = 0;
};

/// Options for a C++ type, given to `World::component` before the type's first use.
struct ComponentOptions {
    /// Unique in the world. Empty stands for the declared name, or else the compiler's spelling.
    std::string_view name{};
    Storage storage = Storage::table;
    /// Leaves the component, and a resource of the type, out of snapshots and hashes. So that it
    /// cannot affect row order, it is kept outside the entity's table, as a sparse one is.
    bool transient = false;
    /// The pairs of a relation are copied or skipped; they cannot be shared.
    OnInstantiate on_instantiate = OnInstantiate::copy;
    /// In a copy made from a prefab, those that point into the prefab point into the instance.
    /// Fields that are declared with <varve/reflect.hpp> need not be listed.
    std::vector<EntityField> entity_fields{};
};

/// How the values of a run-time component are made and unmade. Plain data needs none of these.
///
/// Each function gets `context` as its last argument. `relocate` and `destroy` must not throw.
struct Lifecycle {
    /// Makes a default value in raw memory. Null fills it with zeros.
    void (*construct)(void* to, void* context) = nullptr;
    /// Makes a copy in raw memory. Null copies the bytes, or forbids copies if `relocate` or
    /// `destroy` is set.
    void (*copy)(void* to, const void* from, void* context) = nullptr;
    /// Moves a value into raw memory and leaves `from` raw. Null copies the bytes.
    void (*relocate)(void* to, void* from, void* context) = nullptr;
    void (*destroy)(void* value, void* context) = nullptr;
    void* context = nullptr;
    /// For `state_hash` and `diff`. Null takes all the bytes, or forbids hashing if `copy`,
    /// `relocate` or `destroy` is set.
    std::uint64_t (*hash)(const void* value, void* context) = nullptr;
};

/// A component type as known at run time.
struct ComponentInfo {
    std::string_view name{};
    /// A multiple of the alignment. Zero makes a tag.
    std::size_t size = 0;
    /// A power of two.
    std::size_t alignment = 1;
    Storage storage = Storage::table;
    Lifecycle lifecycle{};
    /// These three are as in `ComponentOptions`.
    bool transient = false;
    OnInstantiate on_instantiate = OnInstantiate::copy;
    std::vector<EntityField> entity_fields{};
    /// Its fields, if they are known. `Type::component` of <varve/reflect.hpp> fills all this in.
    const Schema* schema = nullptr;
    /// It came from a file, and the program has not described it since.
    bool adopted = false;
};

/// A component with a pointer to one value of it. As an argument, null asks for a default value.
struct ComponentValue {
    ComponentId id{};
    const void* value = nullptr;
};

/// A component with an array of `size` values of it.
struct ComponentColumn {
    ComponentId id{};
    const void* values = nullptr;
    std::size_t size = 0;
};

} // namespace varve

template <>
struct std::hash<varve::ComponentId> {
    std::size_t operator()(varve::ComponentId id) const noexcept { return id.index(); }
};

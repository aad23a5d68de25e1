#pragma once

#include <cstdint>

#include <varve/component.hpp>
#include <varve/entity.hpp>

namespace varve {

/// Passes a pointer to `T`, which may be const. It is null where `T` is absent or disabled.
template <class T>
struct Optional {};

/// Needs every one of these and passes nothing. An `Archetype` among them needs all its
/// components to be present, whether or not they are enabled.
template <class... Ts>
struct With {};

/// Needs every one of these to be absent or disabled.
template <class... Ts>
struct Without {};

/// Needs at least one of these and passes nothing.
template <class... Ts>
struct AnyOf {};

/// Needs a `T` that was set or handed out mutably since this query last ran to its end, the
/// query's own writes aside. The first run matches all.
template <class T>
struct Changed {};

/// Needs a `T` that the entity gained since this query last ran to its end. The first run matches
/// all.
template <class T>
struct Added {};

/// Passes a pointer to the `T` of the nearest ancestor that has it enabled, or null. `T` is const.
///
/// Where terms are read from a signature, a parameter of this type stands for that pointer.
template <class T>
struct FromParent {
    FromParent(T* found) noexcept : value(found) {}

    operator T*() const noexcept { return value; }
    T* operator->() const noexcept { return value; }

    T* value;
};

/// Needs at least one target in the relation `R`, or none inside `Without`. For one target, see
/// `Query::related_to`.
template <class R>
struct Related {};

/// What a run-time query does with a component. The first five each pass one pointer.
enum class Use : std::uint8_t {
    read,
    write,
    optional_read,
    optional_write,
    from_parent,
    with,
    without,
    any_of,    ///< One of the terms that share a `Term::clause` must match.
    present,   ///< As `with`, but a disabled component counts too.
    related,   ///< The component is a relation, in which the entity has `Term::target`, or any.
    unrelated, ///< The opposite.
    changed,
    added,
};

/// One term of a query built at run time.
struct Term {
    ComponentId component{};
    Use use = Use::read;
    std::uint8_t clause = 0;
    Entity target{};
};

} // namespace varve

#pragma once

#include <type_traits>

#include <varve/detail/list.hpp>
#include <varve/detail/type_info.hpp>

namespace varve {

/// A list of components to spawn or match together. A member that is itself an archetype
/// contributes its components, and a component named twice counts once.
///
/// Two archetypes with the same components match the same entities, so give each a tag of its own.
template <class... Members>
struct Archetype {};

namespace detail {

template <class... Members>
inline constexpr bool is_archetype<Archetype<Members...>> = true;

template <class Found, class... Pending>
struct Flatten {
    using Type = Found;
};

template <class... Found, class T, class... Pending>
struct Flatten<List<Found...>, T, Pending...>
    : Flatten<std::conditional_t<is_one_of<T, Found...>, List<Found...>, List<Found..., T>>,
              Pending...> {};

template <class... Found, class... Members, class... Pending>
struct Flatten<List<Found...>, Archetype<Members...>, Pending...>
    : Flatten<List<Found...>, Members..., Pending...> {};

template <class T>
using ComponentsOf = typename Flatten<List<>, T>::Type;

template <class T>
concept IsArchetype = is_archetype<T>;

} // namespace detail
} // namespace varve

#pragma once

#include <type_traits>

namespace varve::detail {

template <class... Ts>
struct List {};

template <class... A, class... B>
List<A..., B...> operator+(List<A...>, List<B...>);

template <class... Lists>
using Concat = decltype((List<>{} + ... + Lists{}));

template <class T, class... Ts>
inline constexpr bool is_one_of = (std::is_same_v<T, Ts> || ...);

template <class T, class L>
inline constexpr bool is_in = false;

template <class T, class... Ts>
inline constexpr bool is_in<T, List<Ts...>> = is_one_of<T, Ts...>;

template <class... Ts>
inline constexpr bool are_distinct = true;

template <class T, class... Ts>
inline constexpr bool are_distinct<T, Ts...> = !is_one_of<T, Ts...> && are_distinct<Ts...>;

template <class>
inline constexpr bool never = false;

} // namespace varve::detail

// Reads a callback's parameters, to check them or to derive a query's terms from them.
#pragma once

#include <type_traits>

#include <varve/detail/list.hpp>
#include <varve/detail/term_list.hpp>
#include <varve/entity.hpp>

namespace varve::detail {

template <class R, class... Ps, bool NoThrow>
List<Ps...> parameters_of(R (*)(Ps...) noexcept(NoThrow));

template <class R, class C, class... Ps, bool NoThrow>
List<Ps...> parameters_of(R (C::*)(Ps...) noexcept(NoThrow));

template <class R, class C, class... Ps, bool NoThrow>
List<Ps...> parameters_of(R (C::*)(Ps...) const noexcept(NoThrow));

template <class F>
auto parameters_of(const F&) -> decltype(parameters_of(&F::operator()));

// False for generic lambdas and overloaded function objects.
template <class F>
concept HasSignature = requires(std::decay_t<F> f) { parameters_of(f); };

template <class F>
using ParametersOf = decltype(parameters_of(std::declval<std::decay_t<F>>()));

template <class P>
inline constexpr bool is_entity = std::is_same_v<std::remove_cvref_t<P>, Entity>;

// A parameter such as Without<T>, which only narrows the rows.
template <class P, class T = std::remove_cvref_t<P>>
inline constexpr bool is_filter = is_term<T> && std::is_empty_v<T>;

template <class... Ps>
constexpr bool takes_no_copies(List<Ps...> /*parameters*/) noexcept {
    return ((std::is_reference_v<Ps> || std::is_pointer_v<Ps> || is_entity<Ps> || is_term<Ps>) &&
            ...);
}

template <class F>
constexpr bool check_callback() noexcept {
    if constexpr (HasSignature<F>) {
        static_assert(takes_no_copies(ParametersOf<F>{}),
                      "a callback must not take a component by value: take T& or const T&");
    }
    return true;
}

template <class P>
using TermForParameter =
    std::conditional_t<std::is_pointer_v<P>, Optional<std::remove_pointer_t<P>>,
                       std::conditional_t<is_term<std::remove_cvref_t<P>>, std::remove_cvref_t<P>,
                                          Passed<std::remove_reference_t<P>>>>;

template <class... Ps>
Concat<std::conditional_t<is_entity<Ps>, List<>, List<TermForParameter<Ps>>>...>
    terms_for(List<Ps...>);

template <class F>
auto terms_of_callback() noexcept {
    static_assert(HasSignature<F>,
                  "World::each reads its terms from the callback, so spell out the parameter "
                  "types or use World::query");
    return decltype(terms_for(ParametersOf<F>{})){};
}

} // namespace varve::detail

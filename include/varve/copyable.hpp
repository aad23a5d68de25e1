// A standard container claims to be copyable whatever it holds, and so does a struct around one.
// This looks inside both, so that such a component compiles without any help.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include <varve/detail/list.hpp>

namespace varve::detail {

// `Open` lists the types being examined further up, which ends the search in recursive types.
template <class T, class... Open>
constexpr bool deeply_copyable();

// The type of `copyable<T>` until a user specialises it, which is how the search tells the two
// apart.
template <class T>
struct Inferred {
    constexpr operator bool() const { return deeply_copyable<T>(); }
};

} // namespace varve::detail

namespace varve {

/// Whether Varve may copy a `T`. Specialise it as a false `bool` for a class whose copy constructor
/// is declared but does not compile, such as one with a private vector of `unique_ptr`.
template <class T>
inline constexpr auto copyable = detail::Inferred<T>{};

} // namespace varve

namespace varve::detail {

// The conversions below never run. They have bodies because a field's constexpr constructor, such
// as that of std::optional, is instantiated with them.
struct AnyField {
    template <class T>
    operator T() const {
        std::abort();
    }
};

template <class... Open>
struct CopyableField {
    template <class T>
        requires(!std::is_same_v<T, CopyableField> && deeply_copyable<T, Open...>())
    operator T() const& {
        std::abort();
    }

private:
    // Private and not absent, or brace elision would move on to the field's own members. As a
    // match for rvalues, it also stops a field's converting constructor from winning.
    template <class T>
        requires(!std::is_same_v<T, CopyableField> && !deeply_copyable<T, Open...>())
    operator T() &&;
};

template <class Field, std::size_t>
using Repeat = Field;

template <class T, class Field, std::size_t... I>
constexpr bool accepts_fields(std::index_sequence<I...> /*unused*/) {
    return requires { T{Repeat<Field, I>{}...}; };
}

// An array counts as one initialiser for each element.
inline constexpr std::size_t most_required_fields = 64;
inline constexpr std::size_t most_fields = 4096;

// The longest list of initialisers that the aggregate takes, given that it takes `Count`.
template <class T, std::size_t Count, std::size_t Step = 1>
constexpr std::size_t count_fields() {
    if constexpr (Count + Step <= most_fields &&
                  accepts_fields<T, AnyField>(std::make_index_sequence<Count + Step>{})) {
        return count_fields<T, Count + Step, 2 * Step>();
    } else if constexpr (Step > 1) {
        return count_fields<T, Count>();
    } else {
        return Count;
    }
}

template <class T, class Field, std::size_t Count = 1>
constexpr bool fields_are_copyable() {
    if constexpr (!std::is_aggregate_v<T> || Count > most_required_fields) {
        return true;
    } else if constexpr (accepts_fields<T, AnyField>(std::make_index_sequence<Count>{})) {
        return accepts_fields<T, Field>(std::make_index_sequence<count_fields<T, Count>()>{});
    } else {
        return fields_are_copyable<T, Field, Count + 1>();
    }
}

// A container, a container adaptor, an optional or an array.
template <class T>
concept HoldsValues = requires { typename T::value_type; } &&
                      (requires { typename T::allocator_type; } ||
                       requires { typename T::container_type; } ||
                       requires(T value) { value.has_value(); value.reset(); } ||
                       requires { std::tuple_size<T>::value; });

template <class T>
concept PairOrTuple = !std::is_aggregate_v<T> && requires { std::tuple_size<T>::value; };

template <class T>
concept VariantLike = requires(T value) { value.valueless_by_exception(); };

template <class T, class... Open>
inline constexpr bool arguments_are_copyable = true;

template <template <class...> class Wrapper, class... Arguments, class... Open>
inline constexpr bool arguments_are_copyable<Wrapper<Arguments...>, Open...> =
    (deeply_copyable<std::remove_cv_t<Arguments>, Open...>() && ...);

template <class T, class... Open>
constexpr bool deeply_copyable() {
    if constexpr (std::is_same_v<decltype(copyable<T>), const bool>) {
        return copyable<T>;
    } else if constexpr (is_one_of<T, Open...> || !std::is_class_v<T>) {
        return true;
    } else if constexpr (!std::is_copy_constructible_v<T> || std::is_trivially_copyable_v<T>) {
        return std::is_copy_constructible_v<T>;
    } else if constexpr (HoldsValues<T>) {
        return deeply_copyable<std::remove_cv_t<typename T::value_type>, T, Open...>();
    } else if constexpr (PairOrTuple<T> || VariantLike<T>) {
        return arguments_are_copyable<T, T, Open...>;
    } else {
        return fields_are_copyable<T, CopyableField<T, Open...>>();
    }
}

} // namespace varve::detail

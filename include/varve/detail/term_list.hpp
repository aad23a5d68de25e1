// Turns a query's template arguments into a constant list of terms and the fields they pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <varve/archetype.hpp>
#include <varve/detail/list.hpp>
#include <varve/detail/type_info.hpp>
#include <varve/limits.hpp>
#include <varve/terms.hpp>

namespace varve::detail {

template <class T>
inline constexpr bool is_term<Optional<T>> = true;
template <class... Ts>
inline constexpr bool is_term<With<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_term<Without<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_term<AnyOf<Ts...>> = true;
template <class T>
inline constexpr bool is_term<Changed<T>> = true;
template <class T>
inline constexpr bool is_term<Added<T>> = true;
template <class T>
inline constexpr bool is_term<FromParent<T>> = true;
template <class R>
inline constexpr bool is_term<Related<R>> = true;

struct TermSpec {
    const TypeInfo* type = nullptr;
    Use use = Use::read;
    std::uint8_t clause = 0;
    bool targeted = false; // A null target then matches nothing.
    Entity target{};
};

// One argument of a callback. `T` is const for a read.
template <class T, bool IsOptional>
struct DataTerm {
    using Type = T;
    using Argument = std::conditional_t<IsOptional, T*, T&>;
    static constexpr bool optional = IsOptional;

    // Tags take no room, so every row shares one address.
    VARVE_INLINE static Argument at(T* column, std::size_t row) noexcept {
        if constexpr (IsOptional) {
            return column != nullptr && !is_tag<T> ? column + row : column;
        } else {
            return column[is_tag<T> ? 0 : row];
        }
    }

    VARVE_INLINE static std::span<T> run(void* column, std::size_t count) noexcept {
        return {static_cast<T*>(column), IsOptional && column == nullptr ? 0 : count};
    }
};

template <class T, Use U>
struct Atom {};

// Passes its component even if that is a tag, as a callback's signature asks.
template <class T>
struct Passed {};

template <class T>
struct TermTraits : std::conditional_t<is_tag<T>, TermTraits<With<std::remove_const_t<T>>>,
                                       TermTraits<Passed<T>>> {
    static_assert(!std::is_reference_v<T>, "name a query term as T or const T, without &");
    static_assert(!is_archetype<std::remove_const_t<T>>, "match an archetype by With<Archetype>");
};

template <class T>
struct TermTraits<Passed<T>> {
    using Atoms = List<Atom<T, std::is_const_v<T> ? Use::read : Use::write>>;
    using Fields = List<DataTerm<T, false>>;
};

template <class T>
struct TermTraits<Optional<T>> {
    using Atoms = List<Atom<T, std::is_const_v<T> ? Use::optional_read : Use::optional_write>>;
    using Fields = List<DataTerm<T, true>>;
};

template <class T>
struct TermTraits<FromParent<T>> {
    static_assert(std::is_const_v<T>, "an ancestor's value is read-only: use FromParent<const T>");
    using Atoms = List<Atom<T, Use::from_parent>>;
    using Fields = List<DataTerm<T, true>>;
};

template <Use U, class... Ts>
struct Filter {
    using Atoms = List<Atom<Ts, U>...>;
    using Fields = List<>;
};

template <class... Ts>
List<Atom<Ts, Use::present>...> presence_of(List<Ts...>);

// `T` under a filter, which is `ForPair` if `T` is a Related.
template <class T, Use ForComponent, Use ForPair>
struct Filtered {
    using Atoms = List<Atom<T, ForComponent>>;
};

template <class R, Use ForComponent, Use ForPair>
struct Filtered<Related<R>, ForComponent, ForPair> {
    using Atoms = List<Atom<R, ForPair>>;
};

template <class T>
using WithAtoms = std::conditional_t<is_archetype<T>, decltype(presence_of(ComponentsOf<T>{})),
                                     typename Filtered<T, Use::with, Use::related>::Atoms>;

template <class... Ts>
struct TermTraits<With<Ts...>> {
    using Atoms = Concat<WithAtoms<Ts>...>;
    using Fields = List<>;
};

template <class... Ts>
struct TermTraits<Without<Ts...>> {
    using Atoms = Concat<typename Filtered<Ts, Use::without, Use::unrelated>::Atoms...>;
    using Fields = List<>;
};

template <class R>
struct TermTraits<Related<R>> : Filter<Use::related, R> {};

template <class... Ts>
struct TermTraits<AnyOf<Ts...>> : Filter<Use::any_of, Ts...> {
    static_assert(sizeof...(Ts) > 0, "AnyOf needs at least one component");
};

template <class T>
struct TermTraits<Changed<T>> : Filter<Use::changed, T> {};

template <class T>
struct TermTraits<Added<T>> : Filter<Use::added, T> {};

template <class... Terms>
using FieldsOf = Concat<typename TermTraits<Terms>::Fields...>;

template <class... Ts>
constexpr std::size_t size_of(List<Ts...> /*list*/) noexcept {
    return sizeof...(Ts);
}

template <class... Terms>
class TermList {
public:
    static constexpr std::size_t size =
        (std::size_t{0} + ... + size_of(typename TermTraits<Terms>::Atoms{}));
    static_assert(size <= limits::query_terms, "a query can name at most 64 components");

    constexpr TermList() noexcept { (add(typename TermTraits<Terms>::Atoms{}), ...); }

    constexpr operator std::span<const TermSpec>() const noexcept { return {specs_, size}; }

    [[nodiscard]] constexpr bool uses(Use first, Use second) const noexcept {
        for (std::size_t i = 0; i < size; ++i) {
            if (specs_[i].use == first || specs_[i].use == second) {
                return true;
            }
        }
        return false;
    }

private:
    template <class... Ts, Use... Us>
    constexpr void add(List<Atom<Ts, Us>...> /*atoms*/) noexcept {
        [[maybe_unused]] const std::uint8_t clause = filled_;
        ((specs_[filled_++] = {&component_type<Ts>(), Us, clause}), ...);
    }

    TermSpec specs_[size + 1];
    std::uint8_t filled_ = 0;
};

template <class... Terms>
inline constexpr TermList<Terms...> term_list{};

template <class... Terms>
std::span<const TermSpec> uncached_terms() noexcept {
    static_assert(!term_list<Terms...>.uses(Use::changed, Use::added),
                  "Changed and Added need a query that is kept: use World::query");
    return term_list<Terms...>;
}

// The terms of an `each` on a world, a snapshot or a transaction: its callback's, then its filters.
template <class Self, class... Filters, class... Terms>
std::span<const TermSpec> terms_of_each(List<Terms...> /*terms*/) noexcept {
    static_assert(size_of(FieldsOf<Filters...>{}) == 0,
                  "each takes only filters as template arguments");
    static_assert(
        !std::is_const_v<Self> || !term_list<Terms...>.uses(Use::write, Use::optional_write),
        "a const world gives only const components, and so do a snapshot and a const transaction");
    return uncached_terms<Terms..., Filters...>();
}

// The position of the first field of `T`, const or not.
template <class T, class... Fields>
consteval std::size_t field_index(List<Fields...> /*fields*/) noexcept {
    constexpr bool matches[] = {std::is_same_v<const T, const typename Fields::Type>..., true};
    std::size_t index = 0;
    while (!matches[index]) {
        ++index;
    }
    return index;
}

// Whether `T` is among the fields: read or written, written, or passed by reference.
template <class T, class Fields>
inline constexpr bool writes =
    is_in<DataTerm<T, false>, Fields> || is_in<DataTerm<T, true>, Fields>;

template <class T, class Fields>
inline constexpr bool reads = writes<T, Fields> || writes<const T, Fields>;

template <class T, class Fields>
inline constexpr bool always_reads =
    is_in<DataTerm<T, false>, Fields> || is_in<DataTerm<const T, false>, Fields>;

} // namespace varve::detail

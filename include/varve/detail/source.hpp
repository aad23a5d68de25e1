// Turns the arguments of the typed verbs into values that compiled code can build from.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include <varve/archetype.hpp>
#include <varve/detail/type_info.hpp>

namespace varve::detail {

// How to make values: the one for entity `i` comes from `data + i * step`, through `make` or,
// without it, by the type's own copy. With neither `data` nor `make`, they are default values.
struct Source {
    const void* data = nullptr;
    void (*make)(void* to, const void* from) = nullptr;
    std::size_t step = 0;
};

// One component of a spawn or a batch.
struct Part {
    static constexpr std::size_t any_count = ~std::size_t{0};

    const TypeInfo* type = nullptr;
    Source source;
    std::size_t count = any_count; // How many values a column has.
    bool disabled = false;
};

template <std::size_t Capacity>
struct Parts {
    Part items[Capacity + 1];
    std::size_t size = Capacity;

    operator std::span<const Part>() const noexcept { return {items, size}; }
};

template <class T>
VARVE_INLINE const void* address_of(const T& value) noexcept {
    return const_cast<const char*>(&reinterpret_cast<const volatile char&>(value));
}

// `Reference` is `const T&` to copy or `T&&` to move.
template <class T, class Reference>
void make_from(void* to, const void* from) {
    ::new (to) T(static_cast<Reference>(*static_cast<T*>(const_cast<void*>(from))));
}

template <class Value>
VARVE_INLINE Source source_of(Value&& value) noexcept {
    using T = std::remove_cvref_t<Value>;
    if constexpr (is_tag<T>) {
        return {};
    } else if constexpr (is_plain<T> && std::is_constructible_v<T, Value>) {
        return {address_of(value)};
    } else if constexpr (std::is_same_v<Value, T>) {
        static_assert(std::is_move_constructible_v<T>, "an immovable component needs emplace");
        return {address_of(value), &make_from<T, T&&>};
    } else {
        static_assert(std::is_copy_constructible_v<T>,
                      "this component cannot be copied: move it in, or use emplace");
        return {address_of(value), &make_from<T, const T&>};
    }
}

template <class T, class... Args>
VARVE_INLINE void construct_at(void* to, Args&&... args) {
    if constexpr (std::is_constructible_v<T, Args...>) {
        ::new (to) T(std::forward<Args>(args)...);
    } else {
        VARVE_ALLOW_NARROWING(::new (to) T{std::forward<Args>(args)...};)
    }
}

// `maker(to)` constructs the value.
template <class Maker>
Source source_calling(const Maker& maker) noexcept {
    return {&maker, [](void* to, const void* from) { (*static_cast<const Maker*>(from))(to); }};
}

template <class T>
VARVE_INLINE Source default_source() noexcept {
    static_assert(is_tag<T> || std::is_default_constructible_v<T>,
                  "this component has no default value: give one");
    if constexpr (!is_tag<T> && is_plain<T> && std::is_trivially_default_constructible_v<T> &&
                  sizeof(T) <= 256) {
        static const T blank = T();
        return {address_of(blank)};
    } else {
        return {};
    }
}

template <class Value>
VARVE_INLINE Part part_of(Value&& value) noexcept {
    return {&component_type<Value>(), source_of(std::forward<Value>(value))};
}

template <class Range>
concept ColumnLike = requires(Range& range) {
    *range.data();
    range.size();
};

template <class Range>
using ElementOf = std::remove_cvref_t<decltype(*std::declval<Range&>().data())>;

// Values are copied, and only those that cannot be are moved out of the column.
template <ColumnLike Range>
Part column_of(Range& range) noexcept {
    using T = ElementOf<Range>;
    Source source{range.data(), nullptr, sizeof(T)};
    if constexpr (!is_tag<T> && !is_plain<T> && copyable<T>) {
        source.make = &make_from<T, const T&>;
    } else if constexpr (!is_tag<T> && !copyable<T>) {
        static_assert(std::is_constructible_v<T, decltype(std::move(*range.data()))>,
                      "values that cannot be copied must come in a column they can be moved from");
        source.make = &make_from<T, T&&>;
    }
    return {&component_type<T>(), source, static_cast<std::size_t>(range.size())};
}

// The parts for the types `Given`, then the archetype's other components: tags as they are, and
// data as disabled default values.
template <class... Given, class... Members, class... Ps>
auto complete(List<Members...> /*archetype*/, const Ps&... given) noexcept {
    static_assert(are_distinct<Given...>, "an entity cannot be given the same component twice");
    Parts<sizeof...(Given) + sizeof...(Members)> parts{{given...}, sizeof...(Given)};
    [[maybe_unused]] const auto add = [&parts]<class T>(List<T> /*member*/) {
        if constexpr (!is_one_of<T, Given...>) {
            parts.items[parts.size++] = {&component_type<T>(), default_source<T>(), Part::any_count,
                                         !is_tag<T>};
        }
    };
    (add(List<Members>{}), ...);
    return parts;
}

template <class Arch, class... Values>
auto value_parts(Values&&... values) noexcept {
    return complete<std::remove_cvref_t<Values>...>(ComponentsOf<Arch>{},
                                                    part_of(std::forward<Values>(values))...);
}

template <class Arch, class... Ranges>
auto column_parts(Ranges&... ranges) noexcept {
    return complete<ElementOf<Ranges>...>(ComponentsOf<Arch>{}, column_of(ranges)...);
}

// The second argument of set_batch: a column, or one value for every entity.
template <class Values>
Part batch_part(Values& values) noexcept {
    if constexpr (ColumnLike<Values>) {
        return column_of(values);
    } else {
        return part_of(std::as_const(values));
    }
}

// Keeps the run-time overloads of a verb from being taken for the typed ones.
template <class T>
concept TypedValue = !std::is_convertible_v<T, std::span<const ComponentValue>> &&
                     !std::is_convertible_v<T, std::span<const ComponentColumn>> &&
                     !std::is_convertible_v<T, std::span<const ComponentId>> &&
                     !std::is_same_v<std::remove_cvref_t<T>, ComponentColumn>;

// Calls `take(id, value)` for each pair that `next()` yields, until it gives an empty optional
// or a null id.
template <class Generator, class Take>
void drain(Generator& next, Take take) {
    while (true) {
        auto item = next();
        if constexpr (requires { *item; }) {
            if (!item) {
                return;
            }
            auto&& [entity, value] = *item;
            // An optional owns its pair, but a pointer leads to one of the caller's.
            if constexpr (requires { item.has_value(); }) {
                take(entity, std::forward<decltype(value)>(value));
            } else {
                take(entity, value);
            }
        } else {
            auto& [entity, value] = item;
            if (!entity) {
                return;
            }
            take(entity, std::forward<decltype(value)>(value));
        }
    }
}

} // namespace varve::detail

// Reduces an observer's callback to a closure and one function that calls it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <varve/detail/callback.hpp>
#include <varve/detail/lookup.hpp>
#include <varve/detail/source.hpp>
#include <varve/detail/term_list.hpp>
#include <varve/entity.hpp>
#include <varve/observer.hpp>

namespace varve::detail {

enum class Trigger : std::uint8_t {
    add,
    set,
    remove,
    pair_add,
    pair_set,
    pair_remove,
    enter,
    exit,
    event,
    restore,
};

// `data` is the value or the payload. For `enter` and `exit` it is a Values.
struct Hook {
    const TypeInfo* closure_type = nullptr;
    Source closure;
    decltype(Callee::call) call = nullptr;
};

using Values = std::span<void* const>;

// A null `type` is for `restore`. `aim` limits an event's observer to one entity.
Observer observe(Lookup& world, Trigger trigger, const TypeInfo* type, const Hook& hook,
                 const Entity* aim = nullptr);
Observer observe(Lookup& world, Trigger trigger, std::span<const TermSpec> terms, const Hook& hook);
void emit(Lookup& world, Entity entity, const TypeInfo& type, const void* payload);

template <class F, class... Args>
inline constexpr bool observes =
    std::is_invocable_v<F&, Args...> || std::is_invocable_v<F&, Args..., Commands&>;

template <class F, class... Args>
VARVE_INLINE void notify(void* closure, [[maybe_unused]] Commands& commands, Args&&... args) {
    F& callback = *static_cast<F*>(closure);
    if constexpr (std::is_invocable_v<F&, Args...>) {
        static_cast<void>(callback(static_cast<Args&&>(args)...));
    } else {
        static_assert(std::is_invocable_v<F&, Args..., Commands&>,
                      "an observer takes the Entity, then the target for a relation, then its "
                      "values, and optionally a Commands&. A component's value is a const T&");
        static_cast<void>(callback(static_cast<Args&&>(args)..., commands));
    }
}

// `T` is void for a type that is given by id. A tag's value may be left out.
template <class T, class F, class... Ids>
VARVE_INLINE void notify_with_value(void* closure, Commands& commands, const void* data,
                                    Ids... ids) {
    if constexpr (std::is_void_v<T>) {
        notify<F>(closure, commands, ids..., data);
    } else if constexpr (is_tag<T> && !observes<F, Ids..., const T&>) {
        notify<F>(closure, commands, ids...);
    } else {
        notify<F>(closure, commands, ids..., *static_cast<const T*>(data));
    }
}

template <class F>
Hook hook_with(F& callback, decltype(Hook::call) call) noexcept {
    return {&closure_info<F>, {&callback, &make_from<F, F&&>}, call};
}

template <class T, class F>
Hook value_hook(F& callback) noexcept {
    return hook_with(callback,
                     [](void* closure, Entity entity, Entity, const void* data, Commands& later) {
                         notify_with_value<T, F>(closure, later, data, entity);
                     });
}

template <class T, class F>
Hook pair_hook(F& callback) noexcept {
    return hook_with(callback, [](void* closure, Entity source, Entity target, const void* data,
                                  Commands& later) {
        notify_with_value<T, F>(closure, later, data, source, target);
    });
}

template <class F, class... Fields, std::size_t... I>
Hook fields_hook(F& callback, List<Fields...> /*fields*/,
                 std::index_sequence<I...> /*indices*/) noexcept {
    static_assert(check_callback<F>());
    return hook_with(
        callback, [](void* closure, Entity entity, Entity, const void* data, Commands& later) {
            [[maybe_unused]] const Values values = *static_cast<const Values*>(data);
            notify<F>(closure, later, entity,
                      Fields::at(static_cast<typename Fields::Type*>(values[I]), 0)...);
        });
}

template <class... Terms, class F>
Observer observe_matches(Lookup& world, Trigger trigger, F& callback) {
    using Fields = FieldsOf<Terms...>;
    return observe(world, trigger, term_list<Terms...>,
                   fields_hook(callback, Fields{}, std::make_index_sequence<size_of(Fields{})>{}));
}

template <class F>
Hook values_hook(F& callback) noexcept {
    return hook_with(callback,
                     [](void* closure, Entity entity, Entity, const void* data, Commands& later) {
                         notify<F>(closure, later, entity, *static_cast<const Values*>(data));
                     });
}

template <class F>
Hook bare_hook(F& callback) noexcept {
    return hook_with(callback, [](void* closure, Entity, Entity, const void*, Commands& later) {
        notify<F>(closure, later);
    });
}

} // namespace varve::detail

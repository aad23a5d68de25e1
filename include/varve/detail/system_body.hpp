// Reduces a system's callback to a list of what it asks for, and a function that calls it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <varve/commands.hpp>
#include <varve/detail/loop.hpp>
#include <varve/system_parameters.hpp>
#include <varve/world.hpp>

namespace varve::detail {

// One parameter that the schedule supplies. It gets there as a pointer to the type in the comment.
struct Request {
    enum class Kind : std::uint8_t {
        time,           // Time
        commands,       // Commands
        world,          // World
        const_world,    // World
        links,          // World
        query,          // Query
        read_resource,  // The value
        write_resource, // The value
        local,          // The value
        reduce,         // The task's value
        read_events,    // EventView
        write_events,   // ValueList
    };

    Kind kind = Kind::time;
    const TypeInfo* type = nullptr;
    std::span<const TermSpec> terms{};
    std::shared_ptr<void> (*wrap_query)(const QueryCore& core) = nullptr;
    void (*merge)(void* total, const void* part) = nullptr;
};

// Its address identifies a module within one binary.
template <class Module>
inline constexpr TypeInfo module_info{.hash = hash_name(type_name<Module>),
                                      .name = type_name<Module>,
                                      .size = sizeof(Module),
                                      .lifecycle = {},
                                      .module = &this_module};

struct QueryAccess {
    template <class Q>
    static const QueryCore& core(const Q& query) noexcept {
        return query.core_;
    }

    template <class Q>
    static std::shared_ptr<void> wrap(const QueryCore& core) {
        return std::make_shared<Q>(Q(core));
    }
};

// `Held` is what a loop keeps of the parameter, and converts to it.
template <class T>
struct Supplied;

template <class T>
struct ByReference {
    using Held = T&;
    static Held hold(void* argument) noexcept { return *static_cast<T*>(argument); }
};

template <class View, class Target>
struct ByView {
    using Held = View;
    static Held hold(void* argument) noexcept { return View(*static_cast<Target*>(argument)); }
};

template <>
struct Supplied<Time> : ByView<Time, Time> {
    static constexpr Request request{Request::Kind::time};
};

template <>
struct Supplied<Commands> : ByReference<Commands> {
    static constexpr Request request{Request::Kind::commands};
};

template <>
struct Supplied<World> : ByReference<World> {
    static constexpr Request request{Request::Kind::world};
};

template <>
struct Supplied<const World> : ByReference<const World> {
    static constexpr Request request{Request::Kind::const_world};
};

template <class View>
    requires is_one_of<View, HierarchyView, NamesView, RelationsView, PrefabsView>
struct Supplied<View> {
    using Held = View;
    static constexpr Request request{Request::Kind::links};

    static Held hold(void* argument) noexcept {
        const World& world = *static_cast<World*>(argument);
        return std::get<View>(
            std::tuple(world.hierarchy(), world.names(), world.relations(), world.prefabs()));
    }
};

template <class... Terms>
struct Supplied<Query<Terms...>> : ByReference<Query<Terms...>> {
    static constexpr Request request{.kind = Request::Kind::query,
                                     .terms = term_list<Terms...>,
                                     .wrap_query = &QueryAccess::wrap<Query<Terms...>>};
};

template <class T>
struct Supplied<Res<T>> : ByView<Res<T>, T> {
    static constexpr Request request{std::is_const_v<T> ? Request::Kind::read_resource
                                                        : Request::Kind::write_resource,
                                     &type_info<std::remove_const_t<T>>};
};

template <class T>
struct Supplied<Local<T>> : ByView<Local<T>, T> {
    static_assert(std::is_default_constructible_v<T>, "a Local starts as T{}");
    static constexpr Request request{Request::Kind::local, &listed_type<T>()};
};

template <class T, class Merge>
struct Supplied<Reduce<T, Merge>> : ByView<Reduce<T, Merge>, T> {
    static_assert(std::is_default_constructible_v<T>, "each part of a Reduce starts as T{}");
    static constexpr Request request{.kind = Request::Kind::reduce,
                                     .type = &listed_type<T>(),
                                     .merge = [](void* total, const void* part) {
                                         Merge{}(*static_cast<T*>(total),
                                                 *static_cast<const T*>(part));
                                     }};
};

template <class Event>
struct Supplied<EventReader<Event>> : ByView<EventReader<Event>, EventView> {
    static constexpr Request request{Request::Kind::read_events, &listed_type<Event>()};
};

template <class Event>
struct Supplied<EventWriter<Event>> : ByView<EventWriter<Event>, ValueList> {
    static constexpr Request request{Request::Kind::write_events, &listed_type<Event>()};
};

template <class P>
using SupplyOf = Supplied<
    std::conditional_t<std::is_same_v<P, const World&>, const World, std::remove_cvref_t<P>>>;

template <class P>
concept IsSupplied = requires { SupplyOf<P>::request; };

template <class... Ps>
Concat<std::conditional_t<IsSupplied<Ps>, List<Ps>, List<>>...> supplied_among(List<Ps...>);

template <class... Ps>
Concat<std::conditional_t<IsSupplied<Ps>, List<>, List<Ps>>...> per_row_among(List<Ps...>);

// Calls `callback`, taking its supplied parameters from the schedule and the rest from the call.
template <class F, class Parameters = ParametersOf<F>,
          class Supplies = decltype(supplied_among(Parameters{}))>
class Caller;

template <class F, class... Ps, class... Ss>
class Caller<F, List<Ps...>, List<Ss...>> {
public:
    static constexpr Request requests[] = {SupplyOf<Ss>::request..., {}};
    static constexpr std::size_t request_count = sizeof...(Ss);

    Caller(F& callback, void* const* arguments) noexcept
        : Caller(callback, arguments, std::index_sequence_for<Ss...>{}) {}

    template <class... Given>
    VARVE_INLINE decltype(auto) call(Entity entity, Given&&... given) {
        return call_with(std::index_sequence_for<Ps...>{}, entity,
                         std::tuple<Given&&...>(static_cast<Given&&>(given)...));
    }

private:
    template <std::size_t... I>
    Caller(F& callback, [[maybe_unused]] void* const* arguments,
           std::index_sequence<I...> /*positions*/) noexcept
        : callback_(callback), held_(SupplyOf<Ss>::hold(arguments[I])...) {}

    static constexpr bool is_supplied[] = {IsSupplied<Ps>..., false};
    static constexpr bool is_given[] = {(!IsSupplied<Ps> && !is_entity<Ps> && !is_filter<Ps>)...,
                                        false};

    static constexpr std::size_t count_before(const bool* flags, std::size_t position) noexcept {
        std::size_t count = 0;
        for (std::size_t at = 0; at < position; ++at) {
            count += flags[at] ? 1 : 0;
        }
        return count;
    }

    template <class P, std::size_t I, class Given>
    VARVE_INLINE decltype(auto) argument([[maybe_unused]] Entity entity,
                                         [[maybe_unused]] const Given& given) noexcept {
        if constexpr (IsSupplied<P>) {
            return std::get<count_before(is_supplied, I)>(held_);
        } else if constexpr (is_entity<P>) {
            return Entity(entity);
        } else if constexpr (is_filter<P>) {
            return std::remove_cvref_t<P>{};
        } else {
            static_assert(count_before(is_given, I) < std::tuple_size_v<Given>,
                          "the system takes more components than its query passes");
            return std::get<count_before(is_given, I)>(given);
        }
    }

    template <std::size_t... I, class Given>
    VARVE_INLINE decltype(auto) call_with(std::index_sequence<I...> /*positions*/,
                                          [[maybe_unused]] Entity entity,
                                          [[maybe_unused]] const Given& given) {
        static_assert(count_before(is_given, sizeof...(Ps)) == std::tuple_size_v<Given>,
                      "the system must take one argument for each data term of its query");
        return callback_(argument<Ps, I>(entity, given)...);
    }

    F& callback_;
    std::tuple<typename SupplyOf<Ss>::Held...> held_;
};

// The loop over a system's rows. It copies the caller, so that what is supplied stays in registers.
template <class F, class Fields>
struct SystemLoop;

template <class F, class... Fields>
struct SystemLoop<F, List<Fields...>> {
    struct Row {
        Caller<F> caller;

        VARVE_INLINE void operator()(Entity entity, typename Fields::Argument... fields) {
            static_cast<void>(caller.call(entity, fields...));
        }
    };

    static constexpr bool takes_strides = true;

    static void visit_strided(Row& row, const Runs& runs) {
        RowLoop<Row, List<Fields...>>::visit_strided(row, runs);
    }

    template <bool SingleRows>
    VARVE_INLINE static void visit(const Row& row, const Runs& runs) {
        Row local = row;
        RowLoop<Row, List<Fields...>>::template visit<SingleRows>(local, runs);
    }
};

// A system's or a condition's callback. `runs` is null for one that has no rows.
struct Body {
    std::shared_ptr<void> callback;
    bool (*call)(void* callback, void* const* arguments, const Runs* runs,
                 std::size_t fields) = nullptr;
    std::span<const Request> requests;
    Delivery delivery = Delivery::fastest;
    bool is_mutable = false; // Calling it may change its captures.
};

template <class F, class... Ps>
Body body_of(F callback, decltype(Body::call) call, List<Ps...> /*parameters*/) {
    return {std::make_shared<F>(std::move(callback)),
            call,
            {Caller<F>::requests, Caller<F>::request_count},
            Delivery::fastest,
            !std::is_invocable_v<const F&, Ps...>};
}

template <class F>
constexpr bool check_system() noexcept {
    static_assert(HasSignature<F>,
                  "a system's access is read from its signature, so spell out the parameter types");
    return true;
}

template <class F>
using PerRow = decltype(per_row_among(ParametersOf<F>{}));

// Its result is that of a condition, or else true.
template <class F>
Body single_body(F callback) {
    const auto call = [](void* erased, void* const* arguments, const Runs*, std::size_t) {
        Caller<F> caller(*static_cast<F*>(erased), arguments);
        if constexpr (std::is_convertible_v<decltype(caller.call(Entity{})), bool>) {
            return static_cast<bool>(caller.call(Entity{}));
        } else {
            static_cast<void>(caller.call(Entity{}));
            return true;
        }
    };
    return body_of(std::move(callback), call, ParametersOf<F>{});
}

template <class Fields, class F>
Body row_body(F callback) {
    static_assert(takes_no_copies(PerRow<F>{}),
                  "a system must not take a component by value: take T& or const T&");
    const auto call = [](void* erased, void* const* arguments, const Runs* runs, std::size_t) {
        using Loop = SystemLoop<F, Fields>;
        typename Loop::Row row{{*static_cast<F*>(erased), arguments}};
        visit_runs<Loop>(row, *runs);
        return true;
    };
    return body_of(std::move(callback), call, ParametersOf<F>{});
}

template <class F>
Body dynamic_body(F callback) {
    constexpr bool takes_runs = is_in<std::span<const Entity>, PerRow<F>>;
    const auto call = [](void* erased, void* const* arguments, const Runs* runs,
                         std::size_t fields) {
        Caller<F> caller(*static_cast<F*>(erased), arguments);
        for (std::size_t run = 0; run < runs->size; ++run) {
            const std::span<void* const> values(runs->columns + run * fields, fields);
            if constexpr (takes_runs) {
                const std::span entities(runs->entities[run],
                                         runs->single_rows ? 1 : runs->counts[run]);
                static_cast<void>(caller.call(Entity{}, entities, values));
            } else {
                static_cast<void>(caller.call(*runs->entities[run], values));
            }
        }
        return true;
    };
    Body body = body_of(std::move(callback), call, ParametersOf<F>{});
    body.delivery = takes_runs ? Delivery::longest_runs : Delivery::single_rows;
    return body;
}

} // namespace varve::detail

#include <tuple>

#include "model/any_query.hpp"
#include "model/spawning.hpp"

namespace varve::model {
namespace {

template <class... Ts>
struct Data {};

template <class T>
struct Field {
    using Argument = T&;
    using Span = std::span<T>;
    static void* address(T& value) { return const_cast<std::remove_const_t<T>*>(&value); }
    static void* address(Span values, std::size_t row) { return address(values[row]); }
};

template <class T>
struct Field<Optional<T>> {
    using Argument = T*;
    using Span = std::span<T>;
    static void* address(T* value) { return const_cast<std::remove_const_t<T>*>(value); }

    static void* address(Span values, std::size_t row) {
        return values.empty() ? nullptr : address(&values[row]);
    }
};

template <class T>
struct Field<FromParent<T>> : Field<Optional<T>> {};

template <class Filter>
constexpr bool tracks = false;
template <class T>
constexpr bool tracks<Changed<T>> = true;
template <class T>
constexpr bool tracks<Added<T>> = true;

// A callback's parameters cannot say this.
template <class Term>
constexpr bool looks_up = false;
template <class T>
constexpr bool looks_up<FromParent<T>> = true;

template <class Fields, class... Filters>
class Typed;

template <class... Ts, class... Filters>
class Typed<Data<Ts...>, Filters...> final : public AnyQuery {
    using First = std::remove_const_t<std::tuple_element_t<0, std::tuple<Ts...>>>;
    using Values = std::array<void*, sizeof...(Ts)>;
    static constexpr bool cacheless = !(tracks<Filters> || ...);

public:
    explicit Typed(World& world) : world_(world), query_(world.query<Ts..., Filters...>()) {}

    [[nodiscard]] bool offers(Style style) const override {
        return style != Style::uncached || (cacheless && !(looks_up<Ts> || ...));
    }

    void run(Style style, const Window& window, const Visit& visit) override {
        const auto query = within(window);
        const auto row = [&](Entity entity, typename Field<Ts>::Argument... values) {
            visit_or_throw(visit, entity, Values{Field<Ts>::address(values)...});
        };
        if (style == Style::each) {
            query.each(row);
        } else if (style == Style::each_span) {
            query.each_span([&](std::span<const Entity> ids, typename Field<Ts>::Span... spans) {
                REQUIRE(!ids.empty() && ((spans.empty() || spans.size() == ids.size()) && ...));
                for (std::size_t i = 0; i < ids.size(); ++i) {
                    visit_or_throw(visit, ids[i], Values{Field<Ts>::address(spans, i)...});
                }
            });
        } else if (style == Style::range_for) {
            const auto proceed = [&](Entity entity, typename Field<Ts>::Argument... values) {
                return visit(entity, Values{Field<Ts>::address(values)...});
            };
            for (const auto tuple : query) {
                if (!std::apply(proceed, tuple)) {
                    break;
                }
            }
        } else if constexpr (cacheless && !(looks_up<Ts> || ...)) {
            world_.each<Filters...>(row);
        }
    }

    [[nodiscard]] std::size_t count(const Window& window) const override {
        if constexpr (cacheless) {
            REQUIRE((world_.count<Ts..., Filters...>()) == query_.count());
        }
        return within(window).count();
    }

    [[nodiscard]] bool contains(Entity entity) const override { return query_.contains(entity); }

    [[nodiscard]] const void* try_get(Entity entity) const override {
        return query_.template try_get<First>(entity);
    }

    void sort() override {
        query_.template sort_by<First>([](const First& left, const First& right) {
            return sort_key(left.number()) < sort_key(right.number());
        });
    }

    void group() override {
        query_.template group_by<First>(
            [](const First& value) { return group_key(value.number()); });
    }

    void put_parents_first() override { query_.parents_first(); }

private:
    [[nodiscard]] Query<Ts..., Filters...> within(const Window& window) const {
        if (!window.related) {
            return narrowed(query_, window);
        }
        const Entity target = window.related->target;
        return narrowed(window.related->kind == flag ? query_.template related_to<Flag>(target)
                                                     : query_.template related_to<Text>(target),
                        window);
    }

    World& world_;
    Query<Ts..., Filters...> query_;
};

template <class... Arguments>
std::shared_ptr<AnyQuery> typed(World& world, std::vector<Condition> terms) {
    const auto query = std::make_shared<Typed<Arguments...>>(world);
    query->terms = std::move(terms);
    return query;
}

} // namespace

std::shared_ptr<AnyQuery> pick_typed_query(Trial& trial, Dice& dice) {
    using enum Use;
    World& world = trial.world;
    switch (dice.below(trial.setup.linked ? 11 : 7)) {
    case 0:
        return typed<Data<Plain>>(world, {{plain, write}});
    case 1:
        return typed<Data<const Plain, Text>, Without<Mark>>(
            world, {{plain, read}, {text, write}, {mark, without}});
    case 2:
        return typed<Data<const Text, Optional<Unique>, Optional<const Large>>, AnyOf<Flag, Mark>>(
            world, {{text, read},
                    {unique, optional_write},
                    {large, optional_read},
                    {flag, any_of},
                    {mark, any_of}});
    case 3:
        return typed<Data<const Plain, Optional<Aligned>>, With<Unit>>(world,
                                                                       {{plain, read},
                                                                        {aligned, optional_write},
                                                                        {flag, present},
                                                                        {plain, present},
                                                                        {text, present}});
    case 4:
        return typed<Data<const Plain>, Disabled>(world, {{plain, read}, {disabled, with}});
    case 5:
        return typed<Data<Plain>, Changed<Plain>>(world, {{plain, write}, {plain, changed}});
    case 6:
        return typed<Data<const Text, Optional<Plain>>, Added<Text>>(
            world, {{text, read}, {plain, optional_write}, {text, added}});
    case 7:
    case 8:
        return typed<Data<Plain, FromParent<const Plain>>>(world,
                                                           {{plain, write}, {plain, from_parent}});
    default:
        return typed<Data<const Plain, Optional<const Aligned>>, Related<Flag>,
                     Without<Related<Text>>>(
            world, {{plain, read}, {aligned, optional_read}, {flag, related}, {text, unrelated}});
    }
}

} // namespace varve::model

#include "model/verbs.hpp"

namespace varve::model {

template <class Target>
void Verbs<Target>::set(Dice& dice, Entity entity, Route route, int number) const {
    if (copies_by_id(route)) {
        target_.set(entity, trial_.id(route.kind), make_values(route.kind, number).get());
        return;
    }
    with_type(route.kind, [&]<class T>(Type<T>) {
        if constexpr (!std::is_empty_v<T>) {
            if (dice.one_in(3)) {
                target_.template emplace<T>(entity, number);
                return;
            }
        }
        if constexpr (copyable<T>) {
            if (dice.one_in(2)) {
                const T value = make<T>(number);
                target_.set(entity, value);
                return;
            }
        }
        target_.set(entity, make<T>(number));
    });
}

template <class Target>
void Verbs<Target>::add(Entity entity, Route route) const {
    if (route.by_id) {
        target_.add(entity, trial_.id(route.kind));
    } else {
        with_type(route.kind, [&]<class T>(Type<T>) { target_.template add<T>(entity); });
    }
}

template <class Target>
auto Verbs<Target>::remove(Entity entity, Route route) const -> Count {
    if (route.by_id) {
        return target_.remove(entity, trial_.id(route.kind));
    }
    return with_type(route.kind,
                     [&]<class T>(Type<T>) { return target_.template remove<T>(entity); });
}

template <class Target>
auto Verbs<Target>::clear(Route route) const -> Count {
    if (route.by_id) {
        return target_.clear(trial_.id(route.kind));
    }
    return with_type(route.kind, [&]<class T>(Type<T>) { return target_.template clear<T>(); });
}

template <class Target>
void Verbs<Target>::enable(Entity entity, Route route) const {
    if (route.by_id) {
        target_.enable(entity, trial_.id(route.kind));
    } else {
        with_type(route.kind, [&]<class T>(Type<T>) { target_.template enable<T>(entity); });
    }
}

template <class Target>
void Verbs<Target>::disable(Entity entity, Route route) const {
    if (route.by_id) {
        target_.disable(entity, trial_.id(route.kind));
    } else {
        with_type(route.kind, [&]<class T>(Type<T>) { target_.template disable<T>(entity); });
    }
}

template <class Target>
void Verbs<Target>::set_batch(std::span<const Entity> ids, Route route, int first, int step) const {
    const auto values = make_values(route.kind, first, ids.size());
    for (std::size_t i = 0; step == 0 && i < ids.size(); ++i) {
        write_number(route.kind, static_cast<std::byte*>(values.get()) + i * stride_of(route.kind),
                     first);
    }
    if (copies_by_id(route)) {
        target_.set_batch(ids, ComponentColumn{trial_.id(route.kind), values.get(), ids.size()});
        return;
    }
    with_type(route.kind, [&]<class T>(Type<T>) {
        if constexpr (copyable<T>) {
            if (step == 0) {
                target_.set_batch(ids, make<T>(first));
                return;
            }
        }
        target_.set_batch(ids, std::span(static_cast<T*>(values.get()), ids.size()));
    });
}

template <class Target>
auto Verbs<Target>::remove_batch(std::span<const Entity> ids, Route route) const -> Count {
    if (route.by_id) {
        return target_.remove_batch(ids, trial_.id(route.kind));
    }
    return with_type(route.kind,
                     [&]<class T>(Type<T>) { return target_.template remove_batch<T>(ids); });
}

template class Verbs<World>;
template class Verbs<Commands>;

} // namespace varve::model

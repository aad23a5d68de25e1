// The verbs that World and Commands share, with the component chosen at run time.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include <varve/commands.hpp>

#include "model/trial.hpp"

namespace varve::model {

template <class Target>
class Verbs {
public:
    /// How many entities a call changed. A buffer cannot tell.
    using Count = std::conditional_t<std::is_same_v<Target, World>, std::size_t, void>;

    Verbs(Trial& trial, Target& target) : trial_(trial), target_(target) {}

    /// Copies, moves or emplaces the value, as the dice say.
    void set(Dice& dice, Entity entity, Route route, int number) const;
    void add(Entity entity, Route route) const;
    Count remove(Entity entity, Route route) const;
    Count clear(Route route) const;
    void enable(Entity entity, Route route) const;
    void disable(Entity entity, Route route) const;

    /// Gives `ids[i]` the number `first + i * step`, where `step` is 0 or 1.
    void set_batch(std::span<const Entity> ids, Route route, int first, int step) const;
    Count remove_batch(std::span<const Entity> ids, Route route) const;

private:
    Trial& trial_;
    Target& target_;
};

extern template class Verbs<World>;
extern template class Verbs<Commands>;

inline Verbs<World> direct(Trial& trial) {
    return {trial, trial.world};
}

/// Verbs by id copy their values, which a move-only component does not allow.
inline bool copies_by_id(Route route) {
    return route.by_id && route.kind != unique;
}

} // namespace varve::model

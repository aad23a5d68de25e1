// Calls of the verbs for links, picked so that they can be made directly or recorded.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <varve/commands.hpp>

#include "model/copies.hpp"
#include "model/trial.hpp"

namespace varve::model {

/// What a call does for one entity or pair.
struct Effect {
    /// A buffer skips the effect if one of these is dead.
    std::vector<Entity> needs;
    /// Returns its share of the count that a direct call gives.
    std::function<std::size_t(Model&)> make;
};

struct LinkCall {
    std::vector<Effect> effects;
    /// Returns 0 for a verb that returns nothing.
    std::function<std::size_t()> direct;
    std::function<void(Commands&)> record;
    /// A direct call looks for dead ones among these before anything else.
    std::vector<Entity> checked{};
};

/// Gives the arguments of a call.
using PickEntity = std::function<Entity()>;

LinkCall pick_hierarchy_call(Trial& trial, Dice& dice, const PickEntity& pick);
LinkCall pick_name_call(Trial& trial, Dice& dice, const PickEntity& pick);
LinkCall pick_pair_call(Trial& trial, Dice& dice, const PickEntity& pick);

/// Records `inherit`, or `instantiate` if `heir` is null. The result is empty if that was refused.
Copies record_copies(Trial& trial, Dice& dice, Commands& commands, Entity heir);

/// Makes a few calls that `PickCall` picks, directly.
template <auto PickCall>
void call_directly(Trial& trial, Dice& dice) {
    for (std::size_t left = 1 + dice.below(3); left > 0; --left) {
        const LinkCall call = PickCall(trial, dice, [&] { return trial.pick_linked(dice); });
        std::size_t expected = 0;
        std::size_t count = 0;
        const auto change = [&](Model& model) {
            for (const Entity entity : call.checked) {
                model.at(entity);
            }
            for (const Effect& effect : call.effects) {
                expected += effect.make(model);
            }
        };
        if (trial.foresee(change, [&] { count = call.direct(); })) {
            REQUIRE(count == expected, count, expected);
        }
    }
}

/// Lets a function that returns nothing stand for one that returns a count.
template <class F>
auto uncounted(const F& function) {
    return [function](auto&... arguments) {
        function(arguments...);
        return std::size_t{0};
    };
}

} // namespace varve::model

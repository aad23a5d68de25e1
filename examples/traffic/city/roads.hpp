// The ways in which a vehicle joins and leaves a lane.
#pragma once

#include <algorithm>

#include <varve/varve.hpp>

#include "components.hpp"
#include "dice.hpp"

namespace traffic {

using Cars = varve::Query<Route, StopLine, Ahead, Behind, Trip, const Odometer, const Body>;
using Lanes = varve::Query<const Lane, const Driveway, Queue>;
using Junctions = varve::Query<const Exits, Load>;
using Kinds = varve::Query<const Catalogue, const Body, varve::With<varve::Prefab>>;

/// The furthest that a vehicle may go, up to `limit`. `leader` is null if the one ahead is gone.
inline Length keep_behind(const Ahead& ahead, const Odometer* leader, Length limit) {
    return leader != nullptr ? std::min(limit, leader->reading + ahead.shift - bumper_gap) : limit;
}

/// A turn is a run straight on, as far as the lane that it makes for, and then a quarter circle.
struct Turn {
    Length run;
    Length radius;

    Turn(const Layout& layout, const Lane& from, const Lane& to);

    [[nodiscard]] Length length() const;
};

/// Keeps each lane's `Queue`, the links between its vehicles and its junction's `Load` in step.
/// A view of a system's queries, with no state of its own.
struct Roads {
    const Cars& cars;
    const Lanes& lanes;
    const Junctions& junctions;
    varve::Commands& commands;

    /// Lets the first vehicle of a lane through its junction, unless there is no room beyond.
    void admit(varve::Entity car, const Layout& layout, Dice& dice) const;

    /// Destroys a vehicle. The one behind follows the one ahead from then on.
    void retire(varve::Entity car) const;

    /// Spawns a vehicle at the back of a lane, somewhere between `from` and `to`, and returns false
    /// if that stretch is not free. Apply the commands before the lane is joined again.
    bool launch(varve::Entity lane, Length from, Length to, const Kinds& kinds,
                const Layout& layout, Dice& dice) const;

private:
    [[nodiscard]] varve::Entity choose_exit(const Lane& from, const Body& body,
                                            const Layout& layout, Dice& dice) const;
    Ahead join(varve::Entity car, const Body& body, const Route& route) const;
    void leave(varve::Entity car, const Body& body) const;
};

} // namespace traffic

// All the state of a city, beside the types in plan.hpp. It is plain data, and all in the world.
// Each type is declared with its fields, which is all that saving it takes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <varve/entity.hpp>
#include <varve/reflect.hpp>

#include "plan.hpp"

namespace traffic {

// Vehicles. Each measures every place along its way as a reading of its own odometer, so driving
// takes no geometry, and nothing has to change at the moment that it passes from lane to lane.

/// How far the front bumper has come.
struct Odometer {
    Length reading;
};
VARVE_REFLECT(Odometer, "Odometer", reading);

struct Speed {
    Length per_tick;
};
VARVE_REFLECT(Speed, "Speed", per_tick);

/// How far the way is clear.
struct Horizon {
    Length at;
};
VARVE_REFLECT(Horizon, "Horizon", at);

/// The vehicle to follow, which may be gone. Its rear bumper is at its odometer plus `shift`.
struct Ahead {
    varve::Entity car;
    Length shift;
};
VARVE_REFLECT(Ahead, "Ahead", car, shift);

/// The next vehicle in the same `Queue`.
struct Behind {
    varve::Entity car;
};
VARVE_REFLECT(Behind, "Behind", car);

/// The lane whose `Queue` it is in. It joins that as soon as it is let through the junction before.
struct Route {
    varve::Entity lane;
    Length start;
};
VARVE_REFLECT(Route, "Route", lane, start);

/// The end of that lane.
struct StopLine {
    Length at;
};
VARVE_REFLECT(StopLine, "StopLine", at);

struct Trip {
    std::int32_t junctions_left;
};
VARVE_REFLECT(Trip, "Trip", junctions_left);

struct Paint {
    std::uint32_t rgb;
};
VARVE_REFLECT(Paint, "Paint", rgb);

/// Held from being let through a junction until the rear bumper is out of it.
struct Crossing {
    varve::Entity from; ///< The lane that it is leaving.
    Ahead ahead;        ///< The vehicle that it followed there.
    Length entry;
    Length clear;
};
VARVE_REFLECT(Crossing, "Crossing", from, ahead, entry, clear);

/// Goes with a `Crossing` that is not straight on.
struct Turning {};
VARVE_REFLECT(Turning, "Turning");

/// Held in the last lane of a trip.
struct Destination {
    Length at;
};
VARVE_REFLECT(Destination, "Destination", at);

// Lanes

/// Clockwise, on a map whose y grows to the south.
enum class Heading : std::uint8_t { east, south, west, north };
VARVE_REFLECT(Heading, "Heading", east, south, west, north);

/// 0 for an east-west street and 1 for a north-south one.
constexpr std::size_t axis_of(Heading heading) {
    return static_cast<std::size_t>(heading) % 2;
}

constexpr bool is_right_turn(Heading from, Heading to) {
    return (static_cast<int>(from) + 1) % 4 == static_cast<int>(to);
}

struct Lane {
    varve::Entity junction; ///< The one at its end.
    Length length;
    Heading heading;
    std::uint8_t index; ///< From the driver's left.
};
VARVE_REFLECT(Lane, "Lane", junction, length, heading, index);

/// The vehicles that are in a lane or on their way into it, and have not been let out.
struct Queue {
    varve::Entity first;
    /// The last to join, even once it has been let out. Its `shift` is from the start of the lane.
    Ahead last;
    /// What would be left of the lane if they all stood still.
    Length room;
};
VARVE_REFLECT(Queue, "Queue", first, last, room);

/// Links all lanes in a scattered ring, round which new vehicles look for a gap.
struct Driveway {
    varve::Entity next;
};
VARVE_REFLECT(Driveway, "Driveway", next);

// Junctions. Their arrays are indexed by axis.

using Street = std::array<varve::Entity, lanes_per_street>;

struct Site {
    std::int32_t column;
    std::int32_t row;
};
VARVE_REFLECT(Site, "Site", column, row);

struct Entrances {
    std::array<Street, 2> streets;
};
VARVE_REFLECT(Entrances, "Entrances", streets);

struct Exits {
    std::array<Street, 2> streets;
};
VARVE_REFLECT(Exits, "Exits", streets);

enum class Light : std::uint8_t { green, amber };
VARVE_REFLECT(Light, "Light", green, amber);

/// Shows `light` to one axis, and red to the other.
struct Signal {
    std::int32_t age;
    std::uint8_t axis;
    Light light;
};
VARVE_REFLECT(Signal, "Signal", age, axis, light);

struct Load {
    std::array<std::int32_t, 2> queuing;
    std::int32_t crossing;
};
VARVE_REFLECT(Load, "Load", queuing, crossing);

// Resources

/// The number of junctions each way.
struct Grid {
    std::int32_t columns;
    std::int32_t rows;
};
VARVE_REFLECT(Grid, "Grid", columns, rows);

/// What the `Dice` began with.
struct Seed {
    std::uint64_t number;
};
VARVE_REFLECT(Seed, "Seed", number);

struct Arrivals {
    varve::Entity driveway; ///< The next lane to try.
    std::int32_t population;
};
VARVE_REFLECT(Arrivals, "Arrivals", driveway, population);

struct Census {
    std::int32_t cars = 0;
    std::int32_t moving = 0;

    Census& operator+=(const Census& part) {
        cars += part.cars;
        moving += part.moving;
        return *this;
    }
};
VARVE_REFLECT(Census, "Census", cars, moving);

// Events

/// The first vehicle of a lane is near a green light.
struct ReachedGreen {
    varve::Entity car;
};
VARVE_REFLECT(ReachedGreen, "ReachedGreen", car);

struct LeftJunction {
    varve::Entity from;
};
VARVE_REFLECT(LeftJunction, "LeftJunction", from);

struct TripEnded {
    varve::Entity car;
};
VARVE_REFLECT(TripEnded, "TripEnded", car);

} // namespace traffic

// All the state of a city, beside the types in plan.hpp. It is plain data, and all in the world.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <varve/entity.hpp>

#include "plan.hpp"

namespace traffic {

// Vehicles. Each measures every place along its way as a reading of its own odometer, so driving
// takes no geometry, and nothing has to change at the moment that it passes from lane to lane.

/// How far the front bumper has come.
struct Odometer {
    Length reading;
};

struct Speed {
    Length per_tick;
};

/// How far the way is clear.
struct Horizon {
    Length at;
};

/// The vehicle to follow, which may be gone. Its rear bumper is at its odometer plus `shift`.
struct Ahead {
    varve::Entity car;
    Length shift;
};

/// The next vehicle in the same `Queue`.
struct Behind {
    varve::Entity car;
};

/// The lane whose `Queue` it is in. It joins that as soon as it is let through the junction before.
struct Route {
    varve::Entity lane;
    Length start;
};

/// The end of that lane.
struct StopLine {
    Length at;
};

struct Trip {
    std::int32_t junctions_left;
};

struct Paint {
    std::uint32_t rgb;
};

/// Held from being let through a junction until the rear bumper is out of it.
struct Crossing {
    varve::Entity from; ///< The lane that it is leaving.
    Ahead ahead;        ///< The vehicle that it followed there.
    Length entry;
    Length clear;
};

/// Goes with a `Crossing` that is not straight on.
struct Turning {};

/// Held in the last lane of a trip.
struct Destination {
    Length at;
};

// Lanes

/// Clockwise, on a map whose y grows to the south.
enum class Heading : std::uint8_t { east, south, west, north };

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

/// The vehicles that are in a lane or on their way into it, and have not been let out.
struct Queue {
    varve::Entity first;
    /// The last to join, even once it has been let out. Its `shift` is from the start of the lane.
    Ahead last;
    /// What would be left of the lane if they all stood still.
    Length room;
};

/// Links all lanes in a scattered ring, round which new vehicles look for a gap.
struct Driveway {
    varve::Entity next;
};

// Junctions. Their arrays are indexed by axis.

using Street = std::array<varve::Entity, lanes_per_street>;

struct Site {
    std::int32_t column;
    std::int32_t row;
};

struct Entrances {
    std::array<Street, 2> streets;
};

struct Exits {
    std::array<Street, 2> streets;
};

enum class Light : std::uint8_t { green, amber };

/// Shows `light` to one axis, and red to the other.
struct Signal {
    std::int32_t age;
    std::uint8_t axis;
    Light light;
};

struct Load {
    std::array<std::int32_t, 2> queuing;
    std::int32_t crossing;
};

// Resources

/// The number of junctions each way.
struct Grid {
    std::int32_t columns;
    std::int32_t rows;
};

struct Arrivals {
    varve::Entity driveway; ///< The next lane to try.
    std::int32_t population;
};

struct Census {
    std::int32_t cars = 0;
    std::int32_t moving = 0;

    Census& operator+=(const Census& part) {
        cars += part.cars;
        moving += part.moving;
        return *this;
    }
};

// Events

/// The first vehicle of a lane is near a green light.
struct ReachedGreen {
    varve::Entity car;
};

struct LeftJunction {
    varve::Entity from;
};

struct TripEnded {
    varve::Entity car;
};

} // namespace traffic

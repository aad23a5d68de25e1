// What a city is made of: the types that city.flecs gives its layout and its kinds of vehicle in.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include <varve/reflect.hpp>

namespace traffic {

/// The simulation uses only integers, so every compiler and CPU gives the same state. A length is
/// in 1/65,536 m, and a speed is the length covered in a tick.
using Length = std::int32_t;

inline constexpr Length metre = 65'536;
inline constexpr int ticks_per_second = 60;

consteval Length metres(double value) {
    return static_cast<Length>(value * metre);
}

consteval Length metres_per_second(double value) {
    return metres(value / ticks_per_second);
}

consteval Length metres_per_second_squared(double value) {
    return metres_per_second(value / ticks_per_second);
}

inline constexpr int lanes_per_street = 3;

/// Between one look at the road ahead and the next: about a quarter of a second.
inline constexpr unsigned reaction_ticks = 16;
/// Between the bumpers of a standing queue.
inline constexpr Length bumper_gap = metres(1.5);
inline constexpr Length braking = metres_per_second_squared(7);
/// A green light lets a vehicle through from this far before the line, so that it need not brake.
inline constexpr Length approach = metres(16);

/// A grid of one-way streets in alternating directions. It wraps round at its edges. A resource.
struct Layout {
    /// From one junction to the next, along the east-west and the north-south streets.
    std::array<Length, 2> pitch;
    /// From a stop line to the start of the lane opposite.
    Length junction_size;
    Length lane_width;

    std::int32_t cars_per_junction;
    std::int32_t green_ticks;
    std::int32_t amber_ticks;
    /// Of the vehicles that are in a lane to turn from.
    std::int32_t turn_percent;
    /// The most junctions that a trip crosses.
    std::int32_t longest_trip;
};
VARVE_REFLECT(Layout, "Layout", pitch, junction_size, lane_width, cars_per_junction, green_ticks,
              amber_ticks, turn_percent, longest_trip);

/// Shared: all vehicles of a kind read their prefab's.
enum class Shape : std::int32_t { car, taxi, van, lorry, bus };
VARVE_REFLECT(Shape, "Shape", car, taxi, van, lorry, bus);

struct Body {
    Length length;
    Length width;
};
VARVE_REFLECT(Body, "Body", length, width);

struct Engine {
    Length top_speed;
    Length acceleration;
};
VARVE_REFLECT(Engine, "Engine", top_speed, acceleration);

/// How the vehicles of a kind are ordered from the factory. Only prefabs have it.
struct Catalogue {
    /// In proportion to those of the other kinds.
    std::int32_t share;
    /// Each is 0xRRGGBB. Zeros after the last one are unused.
    std::array<std::uint32_t, 8> paints;
};
VARVE_REFLECT(Catalogue, "Catalogue", share, paints);

struct VehicleKind {
    std::string name;
    Shape shape;
    Body body;
    Engine engine;
    Catalogue catalogue;
};

} // namespace traffic

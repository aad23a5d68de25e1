// What a city is made of, as data: its layout and its kinds of vehicle.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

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
    std::array<Length, 2> pitch{metres(92), metres(74)};
    /// From a stop line to the start of the lane opposite.
    Length junction_size = metres(22);
    Length lane_width = metres(3.4);

    std::int32_t cars_per_junction = 16;
    std::int32_t green_ticks = 4 * ticks_per_second;
    std::int32_t amber_ticks = ticks_per_second;
    /// Of the vehicles that are in a lane to turn from.
    std::int32_t turn_percent = 50;
    /// The most junctions that a trip crosses.
    std::int32_t longest_trip = 16;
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
    std::string_view name;
    Shape shape;
    Body body;
    Engine engine;
    Catalogue catalogue;
};

inline constexpr VehicleKind vehicle_kinds[] = {
    {"hatchback",
     Shape::car,
     {metres(3.9), metres(1.85)},
     {metres_per_second(12.5), metres_per_second_squared(4)},
     {32, {0xE5484D, 0x3E8EF7, 0x46B97A, 0xF58A3C, 0xF4F1EA, 0x9B6BDF, 0x35C2CF, 0xEF7FB0}}},
    {"saloon",
     Shape::car,
     {metres(4.8), metres(1.95)},
     {metres_per_second(13), metres_per_second_squared(4.2)},
     {36, {0xF4F1EA, 0xBFC7D1, 0xD13440, 0x2F6FD6, 0x8C98A8, 0x2C9C8F, 0xE2CFA5}}},
    {"taxi",
     Shape::taxi,
     {metres(4.7), metres(1.95)},
     {metres_per_second(13.5), metres_per_second_squared(4.5)},
     {14, {0xFFC72C}}},
    {"van",
     Shape::van,
     {metres(5.6), metres(2.1)},
     {metres_per_second(12), metres_per_second_squared(3.4)},
     {10, {0xF4F1EA, 0x6FB1E8, 0xC98A52}}},
    {"lorry",
     Shape::lorry,
     {metres(8), metres(2.4)},
     {metres_per_second(11), metres_per_second_squared(2.8)},
     {5, {0xE5484D, 0x3E8EF7, 0x46B97A, 0xF58A3C}}},
    {"bus",
     Shape::bus,
     {metres(10), metres(2.5)},
     {metres_per_second(11), metres_per_second_squared(2.8)},
     {3, {0xDB3B32, 0x1F9BD1}}},
};

} // namespace traffic

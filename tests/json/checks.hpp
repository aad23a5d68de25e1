// The types and the checks that the tests of JSON saves share.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include <varve/io.hpp>
#include <varve/varve.hpp>

namespace varve::test {

struct Position {
    float x = 0;
    float y = 0;
};
VARVE_REFLECT(Position, "Position", x, y);

struct Health {
    std::uint8_t points = 0;
};
VARVE_REFLECT(Health, "game.Health", points);

struct Burning {
    std::int32_t ticks = 0;
};
VARVE_REFLECT(Burning, "Burning", ticks);

struct Likes {};
VARVE_REFLECT(Likes, "Likes");

struct Owes {
    std::int32_t coins = 0;
};
VARVE_REFLECT(Owes, "Owes", coins);

enum class Mood : std::int8_t { calm, angry = -3 };
VARVE_REFLECT(Mood, "Mood", calm, angry);

enum class Layers : std::uint64_t { ground = 1, air = 2, space = std::uint64_t{1} << 63U };
VARVE_REFLECT_BITMASK(Layers, "Layers", ground, air, space);

// The text must load into the world.
void load_text(World& world, std::string_view text);

std::string json_of(const World& world);

// The world's JSON must load into a new world with the same hash, JSON and binary save.
void expect_round_trip(const World& world);

// The load must fail with this code and leave a world as it was. It gives the message.
std::string failure_of(std::string_view text, Errc code = Errc::corrupt,
                       const LoadOptions& options = {});

// A save with these further members.
std::string save_with(std::string_view members);

// The text must have `from`, whose first occurrence is replaced.
std::string edited(std::string text, std::string_view from, std::string_view to);

Entity id_of(std::uint32_t index, std::uint32_t generation = 1);

// A little of everything that a save holds.
World small_town();

} // namespace varve::test

// Declared types that the tests share.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <varve/reflect.hpp>
#include <varve/varve.hpp>

#include "support/components.hpp"

namespace game {

struct Point {
    float x = 0;
    float y = 0;

    bool operator==(const Point&) const = default;
};
VARVE_REFLECT(Point, "game.Point", x, y);

enum class Mood : std::int8_t { sad = -1, calm, angry };
VARVE_REFLECT(Mood, "game.Mood", sad, calm, angry);

enum class Trait : std::uint32_t { none = 0, swims = 1, flies = 2, digs = 4 };
VARVE_REFLECT_BITMASK(Trait, "game.Trait", none, swims, flies, digs);

struct Marker {};
VARVE_REFLECT(Marker, "game.Marker");

struct Slot {
    std::string item;
    std::int32_t count = 1;

    bool operator==(const Slot&) const = default;
};
VARVE_REFLECT(Slot, "game.Slot", item, count);

struct Everything {
    bool flag = false;
    char letter = 0;
    std::int8_t tiny = 0;
    std::int16_t small = 0;
    int medium = 0;
    long long large = 0;
    unsigned char byte = 0;
    std::uint16_t word = 0;
    unsigned count = 0;
    std::size_t size = 0;
    float single = 0;
    double real = 0;
    std::string text;
    varve::Entity friend_of;
    Mood mood = Mood::calm;
    Trait traits = Trait::none;
    Point point;
    int grid[2][2] = {};
    std::array<std::string, 2> pair;
    std::vector<Slot> slots;
    std::vector<bool> bits;
    std::optional<Point> goal;
    std::map<std::string, int> scores;
    std::unordered_map<int, std::vector<std::string>> notes;

    bool operator==(const Everything&) const = default;
};
VARVE_REFLECT(Everything, "game.Everything", flag, letter, tiny, small, medium, large, byte, word,
              count, size, single, real, text, friend_of, mood, traits, point, grid, pair, slots,
              bits, goal, scores, notes);

// No field has its default value.
inline Everything everything() {
    return {.flag = true,
            .letter = 'q',
            .tiny = -8,
            .small = -16,
            .medium = -32,
            .large = INT64_MIN,
            .byte = 200,
            .word = 60000,
            .count = 32,
            .size = 64,
            .single = 0.1F,
            .real = 2.5,
            .text = "a text that is too long for the string itself",
            .friend_of = varve::World().spawn(),
            .mood = Mood::sad,
            .traits = Trait{5},
            .point = {1, 2},
            .grid = {{1, 2}, {3, 4}},
            .pair = {"left", "right"},
            .slots = {{"rope", 2}},
            .bits = {true, false, true},
            .goal = Point{3, 4},
            .scores = {{"ada", 1}, {"bob", 2}},
            .notes = {{2, {"two"}}, {-1, {}}}};
}

struct Follows {
    varve::Entity leader;
};
VARVE_REFLECT(Follows, "game.Follows", leader);

struct Crew {
    std::vector<varve::Entity> members{};
    std::map<varve::Entity, Follows> orders{};
    std::optional<varve::Entity> captain{};
    std::array<Follows, 2> guards{};
};
VARVE_REFLECT(Crew, "game.Crew", members, orders, captain, guards);

// Copying it can be made to fail.
struct Fragile {
    varve::test::Counted counted;
};
VARVE_REFLECT(Fragile, "game.Fragile");

struct Ledger {
    std::unordered_map<varve::Entity, Fragile> debts;
};
VARVE_REFLECT(Ledger, "game.Ledger", debts);

} // namespace game

namespace varve::test {

template <class T>
std::string json(const T& value) {
    return to_json(ValueView::of(value));
}

} // namespace varve::test

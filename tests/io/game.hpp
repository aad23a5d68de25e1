// Declared types of every kind and storage, and seeded changes to a world of them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <varve/io.hpp>

#include "model/dice.hpp"

namespace varve::test {

enum class Mood : std::uint8_t { calm, angry };
enum class Senses : std::uint16_t { sight = 1, smell = 4 };

struct Spot {
    float x = 0;
    float y = 0;
};

struct Vitals {
    bool awake = false;
    std::int64_t blood = 0;
    Mood mood = Mood::calm;
    Senses senses = static_cast<Senses>(0);
};

struct Bag {
    std::string label;
    std::vector<Spot> marks;
    std::vector<bool> seen;
    std::optional<Entity> owner;
    std::map<std::string, std::int16_t> coins;
    double weights[2] = {};
};

struct Fever {
    std::int32_t degrees = 0;
};

struct Anchor {
    Entity to;
};

struct Armour {
    std::uint8_t plates = 0;
};

struct Asleep {};
struct Knows {};
struct Married {};

struct Owes {
    std::int32_t amount = 0;
};

struct Weather {
    std::string sky;
    float wind = 0;
};

VARVE_REFLECT(Mood, "io.Mood", calm, angry);
VARVE_REFLECT_BITMASK(Senses, "io.Senses", sight, smell);
VARVE_REFLECT(Spot, "io.Spot", x, y);
VARVE_REFLECT(Vitals, "io.Vitals", awake, blood, mood, senses);
VARVE_REFLECT(Bag, "io.Bag", label, marks, seen, owner, coins, weights);
VARVE_REFLECT(Fever, "io.Fever", degrees);
VARVE_REFLECT(Anchor, "io.Anchor", to);
VARVE_REFLECT(Armour, "io.Armour", plates);
VARVE_REFLECT(Asleep, "io.Asleep");
VARVE_REFLECT(Knows, "io.Knows");
VARVE_REFLECT(Married, "io.Married");
VARVE_REFLECT(Owes, "io.Owes", amount);
VARVE_REFLECT(Weather, "io.Weather", sky, wind);

using Bytes = std::vector<std::byte>;

// A world with the types registered, each with options of its own.
World new_game();

// Makes random changes of every kind. Which ones depends only on the dice and the world's state.
void play(World& world, model::Dice& dice, int changes);

World played_game(std::uint64_t seed, int changes);

template <class State>
Bytes saved(const State& state, const SaveOptions& options = {}) {
    Bytes bytes;
    save(state, bytes, options).value();
    return bytes;
}

} // namespace varve::test

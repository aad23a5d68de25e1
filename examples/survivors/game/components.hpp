// All that a game is made of. Declaring the fields lets the script set them, saves hold them and
// the inspector show them. Distances are in pixels, times in seconds, and colours are 0xRRGGBB.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <varve/reflect.hpp>
#include <varve/varve.hpp>

#include "vec2.hpp"

namespace survivors {

inline constexpr Vec2 arena{480, 270};
inline constexpr int ticks_per_second = 60;

// Things in the arena

struct Place : Vec2 {};
VARVE_REFLECT(Place, "Place", x, y);

/// Keeps a child's Place this far from its parent's.
struct Offset : Vec2 {};
VARVE_REFLECT(Offset, "Offset", x, y);

struct Velocity : Vec2 {};
VARVE_REFLECT(Velocity, "Velocity", x, y);

struct Body {
    float radius = 1;
};
VARVE_REFLECT(Body, "Body", radius);

struct Lifetime {
    float left = 0;
};
VARVE_REFLECT(Lifetime, "Lifetime", left);

/// In the rows, `#` is the colour, `+` lighter, `-` darker, `o` white, `x` black and `.` nothing.
struct Sprite {
    std::uint32_t colour = 0xFFFFFF;
    std::vector<std::string> rows;
};
VARVE_REFLECT(Sprite, "Sprite", colour, rows);

struct Spark {
    std::uint32_t colour = 0xFFFFFF;
};
VARVE_REFLECT(Spark, "Spark", colour);

struct Hero {
    float speed = 0;
    float reach = 0; ///< Pickups this near fly to the hero.
    float dash_period = 1;
    float dash_wait = 0;
};
VARVE_REFLECT(Hero, "Hero", speed, reach, dash_period, dash_wait);

/// Against the hero. One that has Health is a foe, and the others are foes' shots.
struct Hostile {};
VARVE_REFLECT(Hostile, "Hostile");

struct Chase {
    float speed = 0;
    float distance = 0; ///< It comes no nearer to the hero.
};
VARVE_REFLECT(Chase, "Chase", speed, distance);

/// Turns an Offset, in radians a second.
struct Orbit {
    float speed = 0;
};
VARVE_REFLECT(Orbit, "Orbit", speed);

// Fighting

struct Health {
    float most = 1;
    float mercy = 0; ///< How long a hit makes it safe.
    float lost = 0;
    float safe_for = 0;
    float flash = 0;
};
VARVE_REFLECT(Health, "Health", most, mercy, lost, safe_for, flash);

/// Hits what it touches of the other side, once in each period.
struct Attack {
    float damage = 0;
    float period = 0;
    float wait = 0;
};
VARVE_REFLECT(Attack, "Attack", damage, period, wait);

struct Shot {
    float speed = 0;
    int pierce = 0; ///< The hits that it survives.
};
VARVE_REFLECT(Shot, "Shot", speed, pierce);

struct Gun {
    varve::Entity shot; ///< A prefab.
    float rate = 1;     ///< Volleys a second.
    float range = 0;
    std::uint8_t shots = 1;
    float spread = 0; ///< Radians between the shots of a volley.
    float power = 1;  ///< Multiplies their damage.
    std::uint8_t pierce = 0;
    float charge = 0; ///< It can fire at 1.
};
VARVE_REFLECT(Gun, "Gun", shot, rate, range, shots, spread, power, pierce, charge);

/// Sends a pack of a prefab now and then, between two times of the game.
struct Wave {
    varve::Entity foe;
    std::uint16_t from = 0;
    std::uint16_t until = 0;
    float period = 1;
    std::uint8_t pack = 1;
};
VARVE_REFLECT(Wave, "Wave", foe, from, until, period, pack);

// Rewards

/// The prefabs that a foe leaves: `usual`, or by this chance `rare`.
struct Loot {
    varve::Entity usual;
    varve::Entity rare;
    float chance = 0;
};
VARVE_REFLECT(Loot, "Loot", usual, rare, chance);

struct Pickup {
    std::uint16_t experience = 0;
    float health = 0;
};
VARVE_REFLECT(Pickup, "Pickup", experience, health);

/// What a new level may add to the hero's Gun, Hero and Health.
struct Upgrade {
    std::string title;
    std::string text;
    float rate = 0;
    std::uint8_t shots = 0;
    float power = 0;
    std::uint8_t pierce = 0;
    float speed = 0;
    float reach = 0;
    float health = 0;
    varve::Entity part; ///< A prefab to attach to the hero, or null.
};
VARVE_REFLECT(Upgrade, "Upgrade", title, text, rate, shots, power, pierce, speed, reach, health,
              part);

// Events

struct Hit {
    varve::Entity target;
    float damage = 0;
    Vec2 push;
};
VARVE_REFLECT(Hit, "Hit", target, damage, push);

struct Collected {
    Pickup pickup;
};
VARVE_REFLECT(Collected, "Collected", pickup);

// Resources

/// Set by the script.
struct Rules {
    varve::Entity hero; ///< A prefab.
    std::uint16_t seconds = 0;
};
VARVE_REFLECT(Rules, "Rules", hero, seconds);

struct Input {
    Vec2 move;
    bool dash = false;
    int choice = 0; ///< From 1, or 0 for none.
};
VARVE_REFLECT(Input, "Input", move, dash, choice);

enum class Stage { playing, choosing, lost, won };
VARVE_REFLECT(Stage, "Stage", playing, choosing, lost, won);

/// How this game is going.
struct Run {
    varve::Entity hero;
    Stage stage = Stage::playing;
    int ticks = 0; ///< Those spent playing.
    int kills = 0;
    int level = 1;
    int experience = 0;
    std::vector<varve::Entity> offer; ///< The upgrades to choose from.

    [[nodiscard]] int experience_needed() const { return 2 + 3 * level + level * level / 3; }
};
VARVE_REFLECT(Run, "Run", hero, stage, ticks, kills, level, experience, offer);

// The HUD

/// Centred on its Place, as a Label is.
struct Box {
    float width = 0;
    float height = 0;
    std::uint32_t colour = 0;
    float full = 1; ///< Below 1, it is a bar that is partly empty.
};
VARVE_REFLECT(Box, "Box", width, height, colour, full);

struct Label {
    std::string text;
    std::uint32_t colour = 0xFFFFFF;
    std::uint8_t size = 1;
};
VARVE_REFLECT(Label, "Label", text, colour, size);

/// What fills a Box. Health and the dash are those of an ancestor.
enum class Gauge { health, dash, experience };
VARVE_REFLECT(Gauge, "Gauge", health, dash, experience);

/// What a Label says. The title and the text are those of an ancestor's Card.
enum class Readout { clock, level, kills, title, text };
VARVE_REFLECT(Readout, "Readout", clock, level, kills, title, text);

/// Stands for one upgrade of the offer.
struct Card {
    std::uint8_t index = 0;
};
VARVE_REFLECT(Card, "Card", index);

/// Its descendants are shown only in this stage.
struct Screen {
    Stage stage = Stage::playing;
};
VARVE_REFLECT(Screen, "Screen", stage);

} // namespace survivors

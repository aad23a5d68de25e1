// A shared library that is built with hidden visibility, so it has its own copy of each type's
// description.
#pragma once

#include <string>

#include <varve/shared_world.hpp>

#define PLUGIN_API [[gnu::visibility("default")]]

namespace plugin {

struct Score {
    int points = 0;
};

struct Label {
    std::string text;
};

struct Marked {};

PLUGIN_API varve::ComponentId score_id(varve::World& world);
PLUGIN_API varve::Entity spawn_marked(varve::World& world, int points, const std::string& text);
PLUGIN_API const Score* find_score(const varve::World& world, varve::Entity entity);
PLUGIN_API void double_marked_scores(varve::World& world);
PLUGIN_API void record_bonus(varve::Commands& commands, varve::Entity entity);
PLUGIN_API varve::Query<const Score> scores(varve::World& world);
PLUGIN_API void set_high_score(varve::World& world, int points);
PLUGIN_API int require_score(const varve::World& world, varve::Entity entity);

// Adds to the score directly and then in a transaction, and reads it back.
PLUGIN_API int add_twice(varve::SharedWorld& shared, varve::Entity entity, int points);

// Uses a type of the library's own, `Secret` in an unnamed namespace.
PLUGIN_API void give_secret(varve::World& world, varve::Entity entity);

} // namespace plugin

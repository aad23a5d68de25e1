// Each of these says on stderr why it has failed.
#pragma once

#include <string>

#include <varve/world.hpp>

namespace traffic {

/// Finds out before a long run that its result would have nowhere to go.
bool can_save_city(const std::string& path);

bool save_city(const varve::World& world, const std::string& path);

/// Replaces the world's city. After a failure the world may hold none.
bool load_city(varve::World& world, const std::string& path);

} // namespace traffic

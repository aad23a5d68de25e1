// Paths as a dump has them: those of `NamesView`, but with `#` alone for an unnamed entity.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <varve/state.hpp>

namespace varve::command {

/// Empty if the entity is not alive.
[[nodiscard]] std::string path_of(const StateReader& state, Entity entity);

/// Visits every entity, by the bytes of its path and then by slot. It holds one path at a time.
void each_by_path(const StateReader& state,
                  const std::function<void(Entity, std::string_view path)>& visit);

} // namespace varve::command

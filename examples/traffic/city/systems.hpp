#pragma once

#include <varve/schedule.hpp>

namespace traffic {

/// The module: it registers the types of a city and adds the systems that run one. Each tick is a
/// step of `1 / ticks_per_second`, whatever its `dt`.
struct Traffic {
    Traffic(varve::World& world, varve::Schedule& schedule);
};

} // namespace traffic

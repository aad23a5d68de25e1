#pragma once

#include <varve/schedule.hpp>

#include "build.hpp"
#include "systems.hpp"

namespace traffic {

/// A world with a city in it, and the schedule that runs it.
struct City {
    varve::World world;
    varve::Schedule schedule;

    explicit City(const Plan& plan, const varve::ScheduleOptions& options = {},
                  const varve::WorldOptions& world_options = {})
        : world(world_options), schedule(world, options) {
        schedule.import_module<Traffic>();
        build_city(world, plan);
    }

    // The schedule refers to this very world.
    City(const City&) = delete;
    City& operator=(const City&) = delete;

    void tick() { schedule.tick(1.0F / ticks_per_second); }
};

} // namespace traffic

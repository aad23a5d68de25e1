#include <gtest/gtest.h>

#include <varve/history.hpp>
#include <varve/script.hpp>

#include "traffic/city/city.hpp"
#include "traffic/city/components.hpp"

namespace traffic {
namespace {

TEST(TrafficDesign, ComesFromTheScript) {
    const Design& design = built_in_design();
    EXPECT_EQ(design.layout.lane_width, metres(3.4));
    ASSERT_EQ(design.kinds.size(), 6U);
    EXPECT_EQ(design.kinds.back().name, "bus");
    EXPECT_EQ(design.kinds.back().engine.acceleration, metres_per_second_squared(2.8));
}

TEST(TrafficDesign, RefusesValuesThatTheSystemsCannotDriveWith) {
    varve::World scene;
    varve::ScriptRunner(scene)
        .run(varve::Script::parse("$ { Layout: {lane_width: 1} }").value())
        .value();
    EXPECT_EQ(read_design(scene).error().message, "in Layout, lane_width is from 2.5 to 6 m.");
}

TEST(TrafficDesign, RetunesARunningCityUnlessItsStreetsChange) {
    City city({.cars = 20});
    Design design = built_in_design();
    design.layout.green_ticks *= 2;
    for (VehicleKind& kind : design.kinds) {
        kind.engine.top_speed = metres_per_second(5);
    }
    ASSERT_TRUE(retune_city(city.world, design));
    EXPECT_EQ(city.world.resource<Layout>().green_ticks, design.layout.green_ticks);
    city.world.each(
        [](const Engine& engine) { EXPECT_EQ(engine.top_speed, metres_per_second(5)); });

    const std::uint64_t hash = varve::state_hash(city.world);
    design.layout.pitch[0] += metre;
    EXPECT_FALSE(retune_city(city.world, design));
    EXPECT_EQ(varve::state_hash(city.world), hash);
}

} // namespace
} // namespace traffic

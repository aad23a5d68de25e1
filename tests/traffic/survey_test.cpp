#include "traffic/city/survey.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "traffic/city/city.hpp"
#include "traffic/city/components.hpp"

namespace traffic {
namespace {

TEST(TrafficSurvey, FindsWhatWouldDerailTheSystems) {
    using testing::HasSubstr;
    using varve::World;
    const auto fault_after = [](void (*edit)(World&, varve::Entity lane)) {
        City city({.cars = 10});
        edit(city.world, city.world.resource<Arrivals>().driveway);
        return find_fault(city.world);
    };

    EXPECT_EQ(fault_after([](World&, varve::Entity) {}), nullptr);
    EXPECT_THAT(find_fault(World()), HasSubstr("no city"));
    EXPECT_THAT(fault_after([](World& world, auto) { world.resource_mut<Layout>().pitch[1] = 0; }),
                HasSubstr("Layout"));
    EXPECT_THAT(fault_after([](World& world, auto) { ++world.resource_mut<Grid>().rows; }),
                HasSubstr("Grid"));
    EXPECT_THAT(fault_after([](World& world, auto lane) {
                    world.get_mut<Signal>(world.get<Lane>(lane).junction).axis = 2;
                }),
                HasSubstr("Signal"));
    EXPECT_THAT(fault_after([](World& world, auto lane) { world.get_mut<Lane>(lane).index = 3; }),
                HasSubstr("Lane"));
    EXPECT_THAT(fault_after([](World& world, auto) {
                    world.get_mut<Catalogue>(world.names().find("bus")).paints = {};
                }),
                HasSubstr("Catalogue"));
    EXPECT_THAT(fault_after([](World& world, auto lane) {
                    const Driveway second = world.get<Driveway>(lane);
                    world.assign(second.next, second);
                }),
                HasSubstr("ring"));
}

} // namespace
} // namespace traffic

#include <cstddef>
#include <cstdint>

#include <gtest/gtest.h>
#include <varve/history.hpp>

#include "support/counting_resource.hpp"
#include "support/sample.hpp"
#include "traffic/city/city.hpp"
#include "traffic/city/components.hpp"

namespace traffic {
namespace {

// Short trips, so that cars come and go within seconds.
Plan busy_plan() {
    Plan plan{.cars = 600, .seed = 5};
    plan.layout.longest_trip = 2;
    return plan;
}

std::uint64_t hash_after(City& city, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        city.tick();
    }
    return varve::state_hash(city.world);
}

TEST(TrafficHash, IsTheSameOnAnyNumberOfThreads) {
    // Enough cars for several tasks a system, and enough ticks for the first trips to end.
    Plan plan = busy_plan();
    plan.cars = 10'000;
    City first(plan);
    hash_after(first, 300);
    const varve::Snapshot underway = varve::snapshot(first.world);
    const std::uint64_t expected = hash_after(first, 40);
    ASSERT_FALSE(varve::diff(underway, varve::snapshot(first.world)).added.empty());

    for (const unsigned threads : {2U, 3U, 8U}) {
        City city({}, {.threads = threads, .always_use_threads = true});
        varve::restore(city.world, underway);
        EXPECT_EQ(hash_after(city, 40), expected) << threads << " threads";
    }
}

TEST(TrafficHash, IsTheSameAfterARewindAndReplay) {
    City city(busy_plan(), {.threads = 2, .always_use_threads = true});
    varve::History history(city.world);
    history.record(0);
    const std::uint64_t halfway = hash_after(city, 400);
    history.record(400);
    const std::uint64_t end = hash_after(city, 200);

    history.rewind(400);
    EXPECT_EQ(varve::state_hash(city.world), halfway);
    EXPECT_EQ(hash_after(city, 200), end);
    history.rewind(0);
    EXPECT_EQ(hash_after(city, 600), end);
}

TEST(TrafficHash, FollowsTheSeed) {
    City one({.cars = 50, .seed = 1});
    City other({.cars = 50, .seed = 2});
    EXPECT_NE(hash_after(one, 0), hash_after(other, 0));
}

// A table or a buffer grows when it holds more than ever before, which is over within a minute.
TEST(TrafficMemory, ASteadyTickAllocatesNothing) {
    if (varve::test::only_a_sample()) {
        GTEST_SKIP();
    }
    varve::test::CountingResource memory;
    City city(busy_plan(), {}, {.memory = &memory});
    hash_after(city, 90 * ticks_per_second);

    const std::size_t allocations = memory.allocations();
    for (int tick = 0; tick < 10 * ticks_per_second; ++tick) {
        city.tick();
    }
    EXPECT_EQ(memory.allocations(), allocations);
}

} // namespace
} // namespace traffic

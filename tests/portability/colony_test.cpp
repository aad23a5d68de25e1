#include <cinttypes>
#include <cstdio>

#include <gtest/gtest.h>

#include <varve/history.hpp>
#include <varve/validate.hpp>

#include "portability/colony.hpp"

namespace varve::test {
namespace {

constexpr int ticks = 30;

// If this changes, peers that run different versions of Varve no longer agree.
constexpr std::uint64_t final_hash = 0xc373bd1eee89ca0fU;

TEST(Colony, HasOneHashOnEveryPlatform) {
    Colony colony(1, Loop::scalar);
    colony.run(ticks);
    const std::uint64_t hash = state_hash(colony.world);
    std::printf("colony hash: %016" PRIx64 "\n", hash); // For `./dev portability`.
    EXPECT_EQ(hash, final_hash);

    const Colony::Annals& annals = colony.world.resource<Colony::Annals>();
    EXPECT_GT(annals.died, 1000U);
    EXPECT_GT(annals.loads_taken, 1000U);
    EXPECT_GT(annals.quarrels, 100U);
    EXPECT_TRUE(validate(colony.world));
}

TEST(Colony, HasThatHashOnThreadsWithTheVectorLoopAndAfterARewind) {
    Colony colony(3, Loop::vector);
    colony.run(ticks - 10);
    const Snapshot earlier = snapshot(colony.world);
    colony.run(4);
    restore(colony.world, earlier);
    colony.run(10);
    EXPECT_EQ(state_hash(colony.world), final_hash);
    EXPECT_EQ(state_hash(fork(snapshot(colony.world))), final_hash);
}

// What a timer has left over is a product taken from a sum, which some CPUs can do in one rounding.
TEST(Clock, HasOneHashOnEveryPlatform) {
    World world;
    Schedule schedule(world);
    schedule.add("step", [] {}).fixed(0.01);
    for (int tick = 0; tick < 20; ++tick) {
        schedule.tick(0.033F);
    }
    EXPECT_EQ(state_hash(world), 0x2e1314f5e50f05e5U);
}

} // namespace
} // namespace varve::test

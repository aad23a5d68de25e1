// The limits that are too far away to reach without lowering them.
#include <vector>

#include <gmock/gmock.h>

#include "support/fixtures.hpp"
#include "world/state.hpp"

namespace varve::test {
namespace {

using detail::EntityIndex;
using testing::HasSubstr;
using Limits = WorldTest;

// A live entity in slot 0 whose generation is the last.
Entity spawn_oldest(World& world) {
    world.destroy(world.spawn());
    detail::WorldAccess::state(world).index.records.edit(0).generation =
        EntityIndex::last_generation - 1;
    return world.spawn();
}

TEST_F(Limits, ASlotWhoseGenerationRunsOutIsRetiredOnEveryPath) {
    for (int path = 0; path < 3; ++path) {
        World fresh;
        const Entity oldest = spawn_oldest(fresh);
        ASSERT_EQ(oldest.generation(), EntityIndex::last_generation);
        Commands commands(fresh);
        if (path == 0) {
            fresh.destroy(oldest);
        } else if (path == 1) {
            fresh.destroy_batch({&oldest, 1});
        } else {
            commands.destroy(oldest);
            commands.apply();
        }
        EXPECT_EQ(fresh.spawn().index(), 1U);
        EXPECT_EQ(commands.spawn().index(), 2U);
        EXPECT_FALSE(fresh.alive(oldest));
        EXPECT_TRUE(validate(fresh));
    }
}

TEST_F(Limits, TheLastEntityIsSpawnedAndTheNextIsRefused) {
    detail::WorldAccess::state(world).index.set_limit(10);
    std::vector<Entity> ids(9);
    world.spawn_batch(ids, Position{});
    Commands commands(world);

    EXPECT_THAT(EXPECT_ERROR(Errc::limit_reached, world.spawn_batch(ids)),
                HasSubstr("limit of 10"));
    EXPECT_THAT(EXPECT_ERROR(Errc::limit_reached, commands.spawn_batch(ids)),
                HasSubstr("limit of 10"));
    EXPECT_TRUE(commands.empty());
    const Entity last = world.spawn(Position{});
    EXPECT_THAT(EXPECT_ERROR(Errc::limit_reached, world.spawn(Position{})),
                HasSubstr("limit of 10"));
    EXPECT_EQ(world.size(), 10U);

    world.destroy(last);
    EXPECT_EQ(world.spawn().index(), last.index());
}

TEST_F(Limits, RunningOutOfPagesChangesNothingAndShrinkHelps) {
    detail::WorldAccess::state(world).pages.set_limit(2);
    const Entity entity = world.spawn(Position{});
    world.set(entity, Velocity{});

    EXPECT_THAT(EXPECT_ERROR(Errc::limit_reached, world.set(entity, Health{})),
                HasSubstr("shrink"));
    EXPECT_FALSE(world.has<Health>(entity));
    world.shrink();
    world.set(entity, Health{});
    EXPECT_TRUE(world.has<Health>(entity));
}

} // namespace
} // namespace varve::test

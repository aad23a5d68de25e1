#include <cstdint>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

class Staggered : public ScheduleTest {
protected:
    System add_stepper() {
        return schedule.add("step", [](Position& position) { ++position.y; });
    }

    int rows_at(int y) {
        int count = 0;
        world.each([&](const Position& position) { count += position.y == y ? 1 : 0; });
        return count;
    }
};

TEST_F(Staggered, VisitsEachRowOnceARoundInEqualShares) {
    for (const ScheduleOptions& options : {ScheduleOptions{}, four_threads}) {
        const Ids ids = spawn_movers(world, 9001);
        world.set_batch(every_nth(ids, 5), Enemy{});
        schedule = Schedule(world, options);
        schedule.reset();
        add_stepper().staggered(3).parallel();
        tick();
        EXPECT_EQ(rows_at(1), 3000);
        tick();
        EXPECT_EQ(rows_at(1), 6000);
        tick();
        EXPECT_EQ(rows_at(1), 9001);
        tick();
        EXPECT_EQ(rows_at(2), 3000);
        world.destroy_batch(ids);
    }
}

TEST_F(Staggered, CopesWithFewerRowsThanParts) {
    spawn_movers(world, 2);
    add_stepper().staggered(5).parallel();
    for (int round = 0; round < 5; ++round) {
        tick();
    }
    EXPECT_EQ(rows_at(1), 2);
}

TEST_F(Staggered, TakesUpTheSameShareAfterARestore) {
    spawn_movers(world, 100);
    add_stepper().staggered(4);
    tick();
    const Snapshot before = snapshot(world);
    tick();
    const std::uint64_t hash = state_hash(world);
    tick();
    restore(world, before);
    tick();
    EXPECT_EQ(state_hash(world), hash);
    EXPECT_EQ(rows_at(1), 50);
}

TEST_F(Staggered, IsRefusedWhereRowsCannotWait) {
    const System stepper = add_stepper();
    EXPECT_ERROR(Errc::invalid_system, stepper.staggered(0));
    EXPECT_ERROR(Errc::invalid_system, note("rowless").staggered(2));
    const System watcher = schedule.add<Changed<Position>>("watch", [](Entity) {});
    EXPECT_ERROR(Errc::invalid_system, watcher.staggered(2));
    stepper.staggered(2).parents_first();
    EXPECT_ERROR(Errc::invalid_system, tick());
}

} // namespace
} // namespace varve::test

// What belongs to a system alone, and what a namesake carries on from.
#include <stdexcept>

#include <gmock/gmock.h>

#include "schedule/fixture.hpp"

namespace varve::test {
namespace {

using OwnState = ScheduleTest;

bool is_stronger(const Health& left, const Health& right) {
    return left.hp > right.hp;
}

TEST_F(OwnState, AScheduleThatReplacesItsNamesakeCarriesOnFromIt) {
    for (unsigned level = 0; level < 4; ++level) {
        EXPECT_EQ(schedule.ticks(), level);
        tick();
        schedule = Schedule(world);
    }
    World other = fork(snapshot(world));
    EXPECT_EQ(Schedule(other).ticks(), 4U);
}

TEST_F(OwnState, NamesakesGoByAgeWhicheverTicksFirst) {
    Schedule younger(world);
    younger.tick(1);
    younger.tick(1);
    tick();
    World other = fork(snapshot(world));
    const Schedule first(other);
    const Schedule second(other);
    EXPECT_EQ(first.ticks(), 1U);
    EXPECT_EQ(second.ticks(), 2U);
}

TEST_F(OwnState, ChangesAreKeptWhileNoScheduleExists) {
    const Ids ids = spawn_living(world, 3);
    const auto count_changes = [this] {
        Schedule brief(world, {.name = "brief"});
        int count = 0;
        brief.add("count", [&count](Entity, Changed<Health>) { ++count; });
        brief.tick(1);
        return count;
    };
    EXPECT_EQ(count_changes(), 3);
    EXPECT_EQ(count_changes(), 0);
    world.set(ids[1], Health{9});
    world.shrink();
    EXPECT_EQ(count_changes(), 1);
}

TEST_F(OwnState, ASystemLeavesTheQueryThatItWasGivenAlone) {
    const Ids ids = spawn_living(world, 2);
    world.hierarchy().attach(ids[0], ids[1]);
    auto query = world.query<const Health, Changed<Health>>();
    Numbers seen;
    const auto look = [&seen](const Health& health) { seen.push_back(health.hp); };
    schedule.add("look", query, look).parents_first();
    tick();
    query.each(look);
    EXPECT_EQ(seen, (Numbers{1, 0, 0, 1}));
}

TEST_F(OwnState, TheOrderOfAQueryParameterLastsForOneRun) {
    spawn_living(world, 2);
    Numbers seen;
    schedule.add("look", [&seen](Query<const Health>& query) {
        const auto look = [&seen](const Health& health) { seen.push_back(health.hp); };
        query.each(look);
        query.sort_by<Health>(&is_stronger).each(look);
    });
    tick();
    tick();
    EXPECT_EQ(seen, (Numbers{0, 1, 1, 0, 0, 1, 1, 0}));
}

TEST_F(OwnState, AParallelSystemCannotOrderItsQueryParameter) {
    world.spawn(Position{});
    schedule
        .add("sort",
             [](Position&, Query<const Health>& query) { query.sort_by<Health>(&is_stronger); })
        .parallel();
    EXPECT_THAT([this] { tick(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("\"sort\"")));
}

TEST_F(OwnState, AOnceSystemRunsAgainUntilItsWorkIsDone) {
    bool fails = true;
    schedule.add("set_up", [](Res<const Score>, Commands& commands) { commands.spawn(Enemy{}); })
        .once();
    schedule.add("fail", [&fails] {
        if (fails) {
            throw std::runtime_error("not yet");
        }
    });
    EXPECT_THROW(tick(), Error);
    world.set_resource(Score{});
    EXPECT_THROW(tick(), std::runtime_error);
    fails = false;
    tick();
    tick();
    EXPECT_EQ(world.count<Enemy>(), 1U);
}

} // namespace
} // namespace varve::test

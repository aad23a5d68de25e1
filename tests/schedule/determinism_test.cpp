#include <cstddef>
#include <cstdint>

#include "schedule/fixture.hpp"
#include "schedule/simulation.hpp"
#include "support/sample.hpp"

#ifdef VARVE_TEST_TBB
#include <varve/tbb.hpp>
#endif

namespace varve::test {
namespace {

using Hashes = std::vector<std::uint64_t>;

constexpr std::size_t tick_count = 10;

Hashes play(World& world, Schedule& schedule, std::size_t until = tick_count) {
    Hashes hashes;
    while (schedule.ticks() < until) {
        hashes.push_back(advance(world, schedule));
    }
    EXPECT_TRUE(is_valid(world));
    return hashes;
}

class RandomSchedule : public testing::TestWithParam<std::uint32_t> {
protected:
    static Schedule schedule_for(World& world, const ScheduleOptions& options) {
        Schedule schedule(world, options);
        add_random_systems(schedule, GetParam());
        return schedule;
    }

    static Hashes hashes_with(const ScheduleOptions& options) {
        World world;
        populate(world, GetParam());
        Schedule schedule = schedule_for(world, options);
        return play(world, schedule);
    }

    // Between them, the seeds have every number of threads above one.
    static unsigned sampled_threads() {
        constexpr unsigned counts[] = {3, 8, 2};
        return counts[GetParam() % 3];
    }
};

INSTANTIATE_TEST_SUITE_P(, RandomSchedule, testing::Values(0U, 1U, 2U, 3U, 6U));

TEST_P(RandomSchedule, GivesOneHashOnAnyThreadsAndExecutor) {
    const Hashes expected = hashes_with({});
    for (const unsigned threads : {1U, 2U, 3U, 8U}) {
        if (only_a_sample() && threads != sampled_threads()) {
            continue;
        }
        SCOPED_TRACE(std::to_string(threads) + " threads");
        SerialExecutor serial(threads);
        EXPECT_EQ(hashes_with({.threads = threads, .time_every_tick = true}), expected);
        EXPECT_EQ(hashes_with({.threads = threads, .always_use_threads = true}), expected);
        EXPECT_EQ(hashes_with({.executor = &serial, .always_use_threads = true}), expected);
#ifdef VARVE_TEST_TBB
        TbbExecutor tbb(threads);
        EXPECT_EQ(hashes_with({.executor = &tbb, .always_use_threads = true}), expected);
#endif
    }
}

TEST_P(RandomSchedule, GivesTheSameHashesAfterARewindAndAfterAFork) {
    const Hashes whole = hashes_with({});
    World world;
    populate(world, GetParam());
    Schedule schedule = schedule_for(world, four_threads);
    History history(world);
    while (history.record() < tick_count) {
        advance(world, schedule);
    }

    for (const std::size_t tick : {7U, 3U, 0U}) {
        SCOPED_TRACE("from tick " + std::to_string(tick));
        const Hashes expected(whole.begin() + static_cast<std::ptrdiff_t>(tick), whole.end());
        history.rewind(tick);
        EXPECT_EQ(play(world, schedule), expected);

        World copy = fork(history.at(tick));
        Schedule fresh = schedule_for(copy, {.threads = 2});
        EXPECT_EQ(play(copy, fresh), expected);
        if (only_a_sample()) {
            break;
        }
    }
}

void drift(Position& position, const Velocity& velocity) {
    position.x += velocity.x + 1;
}

void retire(Entity entity, const Position& position, Commands& commands) {
    if (position.x % 11 == 0) {
        commands.destroy(entity);
    }
}

void split(Entity entity, const Position& position, Commands& commands) {
    if (position.x % 23 == 0) {
        commands.set(entity, Health{position.x});
        commands.spawn(Position{position.x + 1, 0}, Velocity{position.x % 5});
    }
}

// Ids in iteration order, each with its values.
std::string contents(const World& world) {
    std::string text;
    world.each([&](Entity entity, const Position& position, const Health* health) {
        text += to_string(entity) + ' ' + std::to_string(position.x) + ' ';
        text += health != nullptr ? std::to_string(health->hp) + '\n' : "\n";
    });
    return text;
}

STORAGE_SUITE(ByHand);

TEST_P(ByHand, GivesTheSameIdsOrderAndValuesUnlessAParallelSystemSpawns) {
    spawn_movers(world, many);
    World twin = fork(snapshot(world));
    Schedule schedule(twin, four_threads);
    schedule.add("drift", drift).parallel();
    schedule.add("split", split);
    schedule.add("retire", retire).parallel();
    schedule.add("split again", split);

    const auto record = [&](auto callback) {
        Commands commands(world);
        world.each([&](Entity entity, const Position& at) { callback(entity, at, commands); });
        return commands;
    };
    for (int tick = 0; tick < 4; ++tick) {
        world.each([](Position& position, const Velocity& speed) { drift(position, speed); });
        Commands buffers[] = {record(split), record(retire), record(split)};
        for (Commands& commands : buffers) {
            commands.apply();
        }
        schedule.tick(1);
        ASSERT_TRUE(contents(twin) == contents(world)) << "tick " << tick;
    }
}

} // namespace
} // namespace varve::test

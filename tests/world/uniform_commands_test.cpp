// A long buffer of one kind of command is applied as a batch, which must not show in the result.
#include <cstddef>
#include <string>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

using Record = void (*)(Commands&, Entity, int);

void record_set(Commands& commands, Entity entity, int number) {
    commands.set(entity, Health{number});
}

void record_remove(Commands& commands, Entity entity, int /*number*/) {
    commands.remove<Health>(entity);
}

void record_destroy(Commands& commands, Entity entity, int /*number*/) {
    commands.destroy(entity);
}

struct Trial {
    Record record;
    std::size_t length;
    bool mixed = false;
};

// Targets in two tables, with Health present, absent or disabled. Some are dead, and the list
// comes round again after 50.
Ids populate(World& world, std::size_t length) {
    Ids ids = spawn_movers(world, 48);
    world.set_batch(every_nth(ids, 2), Health{-1});
    world.set_batch(every_nth(ids, 3), Enemy{});
    world.disable<Health>(ids[4]);
    world.destroy(ids[5]);
    append(ids, reuse_a_slot(world).stale);
    append(ids, Entity{});
    ids = shuffled(ids);
    while (ids.size() < length) {
        append(ids, ids[ids.size() - 50]);
    }
    return ids;
}

std::string state_of(const World& world, const Ids& ids) {
    std::string state = std::to_string(world.size());
    for (const Entity entity : ids) {
        state += ' ';
        state += world.alive(entity) ? std::to_string(world.get<Position>(entity).x) : "dead";
        if (const Health* health = world.try_get<Health>(entity)) {
            state += world.enabled<Health>(entity) ? '+' : '-';
            state += std::to_string(health->hp);
        }
    }
    return state;
}

enum class During { nothing, another_walk, their_walk };

// Applies the trial's commands to a new world, and describes what came of them.
std::string outcome_of(Storage storage, const Trial& trial, During during) {
    World world;
    register_components(world, storage);
    const Entity bystander = world.spawn(Mass{});
    const Ids ids = populate(world, trial.length);
    const auto changed = world.query<Changed<Health>>();
    visited(changed);

    Commands commands(world);
    int number = 0;
    for (const Entity entity : ids) {
        trial.record(commands, entity, number++);
    }
    if (trial.mixed) {
        commands.set(bystander, Mass{});
    }

    if (during == During::their_walk) {
        const auto query = world.query<const Position, Optional<const Health>>();
        const auto iteration = query.begin();
        EXPECT_REFUSED(world, Errc::iterating, commands.apply());
    }
    std::size_t skipped = 0;
    if (during == During::another_walk) {
        world.each([&](const Mass&) { skipped = commands.apply().skipped; });
    } else {
        skipped = commands.apply().skipped;
    }
    EXPECT_GE(skipped, 3U);
    EXPECT_EQ(commands.apply().skipped, 0U);
    EXPECT_TRUE(is_valid(world));
    return state_of(world, ids) + "\nskipped " + std::to_string(skipped) + "\nchanged " +
           state_of(world, matches(changed));
}

void expect_same_as_mixed(Storage storage, During during) {
    for (const Record record : {record_set, record_remove, record_destroy}) {
        for (const std::size_t length : {63U, 64U, 300U}) {
            EXPECT_EQ(outcome_of(storage, {record, length}, during),
                      outcome_of(storage, {record, length, true}, during));
        }
    }
}

STORAGE_SUITE(UniformCommands);

TEST_P(UniformCommands, GiveTheValuesAndSkippedCountOfMixedOnes) {
    expect_same_as_mixed(GetParam(), During::nothing);
}

TEST_P(UniformCommands, ApplyInsideAnIterationOverOtherRows) {
    expect_same_as_mixed(GetParam(), During::another_walk);
}

TEST_P(UniformCommands, AreRefusedAndKeptInsideAnIterationOverTheirRows) {
    expect_same_as_mixed(GetParam(), During::their_walk);
}

TEST_P(UniformCommands, MayOverwriteTheValuesThatAnIterationWalks) {
    const Ids ids = spawn_movers(world, 100);
    Commands commands(world);
    for (const Entity entity : ids) {
        commands.set(entity, Position{1, 2});
    }
    int sum = 0;
    world.each([&](const Position& position) {
        EXPECT_EQ(commands.apply().skipped, 0U);
        sum += position.y;
    });
    EXPECT_EQ(sum, 200);
}

} // namespace
} // namespace varve::test

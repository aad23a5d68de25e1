#include <cstddef>
#include <span>
#include <string>

#include "support/fixtures.hpp"

namespace varve::test {
namespace {

// Each argument here points into the storage that the call changes.
STORAGE_SUITE(Aliasing);

TEST_P(Aliasing, SpawnCopiesFromATableThatGrows) {
    Entity plain = world.spawn(Position{1, 2});
    Entity named = world.spawn(Name{long_text()});
    for (int i = 0; i < many; ++i) {
        plain = world.spawn(world.get<Position>(plain));
        named = world.spawn(world.get<Name>(named));
    }
    EXPECT_EQ(world.get<Position>(plain).y, 2);
    EXPECT_EQ(world.get<Name>(named).text, long_text());
}

TEST_P(Aliasing, SetCopiesFromTheTableThatTheEntityJoins) {
    Entity from = world.spawn(Velocity{}, Name{long_text()});
    for (int i = 0; i < 300; ++i) {
        const Entity to = world.spawn(Velocity{});
        world.set(to, world.get<Name>(from));
        from = to;
    }
    EXPECT_EQ(world.get<Name>(from).text, long_text());
}

TEST_P(Aliasing, AValueCanBeOverwrittenWithItself) {
    const Entity entity = world.spawn(Name{long_text()});
    const ComponentId id = world.component<Name>();
    world.set(entity, world.get<Name>(entity));
    world.assign(entity, world.get<Name>(entity));
    world.emplace<Name>(entity, world.get<Name>(entity).text);
    world.set(entity, id, world.get(entity, id));
    world.set_batch({&entity, 1}, world.get<Name>(entity));
    EXPECT_EQ(world.get<Name>(entity).text, long_text());
}

TEST_P(Aliasing, EmplaceReadsTheRowsThatItMoves) {
    struct Title {
        std::string own;
        std::string neighbour;
    };
    const Entity first = world.spawn(Name{long_text(1)});
    const Entity last = world.spawn(Name{long_text(2)});
    world.emplace<Title>(first, world.get<Name>(first).text, world.get<Name>(last).text);
    EXPECT_EQ(world.get<Title>(first).own, long_text(1));
    EXPECT_EQ(world.get<Title>(first).neighbour, long_text(2));
}

TEST_P(Aliasing, SetReadsAMemberOfTheEntityThatItMoves) {
    struct Home {
        Position at;
    };
    const Entity first = world.spawn(Home{{1, 2}});
    world.spawn(Home{{3, 4}});
    world.set(first, world.get<Home>(first).at);
    EXPECT_EQ(world.get<Position>(first).y, 2);
}

TEST_P(Aliasing, BatchesShareAValueThatLivesInTheWorld) {
    const Entity source = world.spawn(Name{long_text()});
    Ids spawned(300);
    world.spawn_batch(spawned, world.get<Name>(source));
    EXPECT_EQ(world.get<Name>(spawned.back()).text, long_text());

    Ids targets = spawn_movers(world, 300);
    targets.insert(targets.begin(), source);
    world.set_batch(targets, world.get<Name>(source));
    EXPECT_EQ(world.get<Name>(targets.back()).text, long_text());
}

TEST_P(Aliasing, ABatchTakesIdsFromAComponentThatItDestroys) {
    struct Squad {
        Ids members;
    };
    world.component<Squad>({.storage = GetParam()});
    const Entity leader = world.spawn(Squad{{}});
    Ids members = spawn_movers(world, 100);
    members.insert(members.begin(), leader);
    world.assign(leader, Squad{members});
    EXPECT_EQ(world.destroy_batch(world.get<Squad>(leader).members), 101U);
    EXPECT_EQ(world.size(), 0U);
}

TEST_P(Aliasing, AResourceCanBeOverwrittenWithItself) {
    world.set_resource(Name{long_text()});
    world.set_resource(world.resource<Name>());
    EXPECT_EQ(world.resource<Name>().text, long_text());
}

TEST_P(Aliasing, SetBatchReadsASpanOfTheColumnThatItWrites) {
    Ids ids;
    for (int i = 0; i < 4; ++i) {
        append(ids, world.spawn(Health{i}, Name{long_text(i)}));
    }
    // Gives the values of each run to the entities one further on.
    const auto shift = [&]<class T>(std::span<const Entity> run, std::span<const T> values) {
        if (run.size() == ids.size()) {
            world.set_batch(run.subspan(1), values.first(3));
        } else if (run[0] == ids[0]) {
            // This storage yields single values, so the batch writes the one that it reads.
            world.set_batch(run.first(1), values.first(1));
        }
        return run.size() == ids.size();
    };
    bool shifted = false;
    world.query<const Health, const Name>().each_span(
        [&](std::span<const Entity> run, std::span<const Health> hp, std::span<const Name> names) {
            shifted = shift(run, hp);
            shift(run, names);
        });
    EXPECT_TRUE(shifted || GetParam() == Storage::interleaved || GetParam() == Storage::stable);
    for (int i = 0; i < 4; ++i) {
        const int from = shifted && i > 0 ? i - 1 : i;
        EXPECT_EQ(world.get<Health>(ids[static_cast<std::size_t>(i)]).hp, from);
        EXPECT_EQ(world.get<Name>(ids[static_cast<std::size_t>(i)]).text, long_text(from));
    }
}

} // namespace
} // namespace varve::test

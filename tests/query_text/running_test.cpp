#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <varve/schedule.hpp>

#include "town.hpp"

namespace varve::query_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// It throws if the query needs more steps.
std::size_t count_within(const World& world, const char* text, std::uint64_t steps) {
    return TextQuery::compile(world, text).value().count(world, {.max_steps = steps}).value();
}

TEST(TextQuery, StaysRightAsTheWorldChanges) {
    World world = town();
    const TextQuery query = TextQuery::compile(world, "Beast, !Unused, (Likes, dog)").value();
    const Snapshot before = snapshot(world);

    Commands commands(world);
    commands.add_base(at(world, "Folk"), at(world, "Beast"));
    commands.apply();
    world.add<Unused>(at(world, "dog"));
    EXPECT_THAT(rows_in_order(world, query), ElementsAre("ada"));

    world.destroy(at(world, "dog"));
    EXPECT_THAT(rows_in_order(world, query), ElementsAre());
    EXPECT_THAT(rows_in_order(before, query), ElementsAre("dog"));
}

TEST(TextQuery, RunsOnASnapshotWhileTheWorldChanges) {
    World world = town();
    const TextQuery query = TextQuery::compile(world, "Spot, (In, $x)").value();
    std::string rows;
    std::thread reader(
        [&, frozen = snapshot(world)] { rows = sorted_and_joined(rows_in_order(frozen, query)); });
    world.destroy(at(world, "inn"));
    EXPECT_EQ(query.count(world).value(), 0U);
    reader.join();
    EXPECT_EQ(rows, "ada/city ada/inn ada/land");
}

TEST(TextQuery, RunsInASystemThatReadsTheWorld) {
    World world = town();
    const TextQuery query = TextQuery::compile(world, "Spot, Weather, (Fears, $x)").value();
    std::vector<std::string> rows;
    Schedule schedule(world);
    schedule.add("look", [&](const World& seen) { rows = rows_in_order(seen, query); });
    schedule.tick(1);
    EXPECT_THAT(rows, ElementsAre("ada/dog"));
}

TEST(TextQuery, StopsWhenTheCallbackSaysSo) {
    World world = town();
    for (const char* text : {"Spot", "(Likes, *)", "Folk, Wet($x)"}) {
        const TextQuery query = TextQuery::compile(world, text).value();
        int rows = 0;
        EXPECT_TRUE(query.each(world, [&](const QueryRow&) { return ++rows < 2; }));
        EXPECT_TRUE(query.each(snapshot(world), [&](const QueryRow&) { return ++rows < 4; }));
        EXPECT_EQ(rows, 4) << text;
    }
}

TEST(TextQuery, TakesValuesForItsVariables) {
    World world = town();
    const TextQuery query = TextQuery::compile(world, "(Likes, $friend)").value();
    const auto with = [&](const char* variable, Entity entity) {
        const QueryArgument argument{variable, entity};
        return sorted_and_joined(rows_in_order(world, query, {.arguments = {&argument, 1}}));
    };
    EXPECT_EQ(with("friend", at(world, "dog")), "ada/dog dog/dog");
    EXPECT_EQ(with("this", at(world, "bo")), "bo/ada");
    EXPECT_EQ(with("friend", {}), "");
    EXPECT_THAT([&] { with("freind", {}); },
                testing::ThrowsMessage<Error>(HasSubstr("Did you mean 'friend'?")));
}

TEST(TextQuery, StartsAJoinFromItsSmallestIndex) {
    World world = town();
    std::vector<Entity> crowd(2000);
    world.spawn_batch(crowd, Spot{}, Pace{});
    for (std::size_t index = 1; index < crowd.size(); ++index) {
        world.relations().add(crowd[index], tag(world, "Likes"), crowd[index - 1]);
    }
    EXPECT_EQ(count_within(world, "Spot, Pace, (Likes, dog)", 100), 2U);
    EXPECT_EQ(count_within(world, "Spot, (Likes, $x), Pace($x), Wet($x)", 100), 2U);
    EXPECT_EQ(count_within(world, "Spot, (ChildOf, cart)", 100), 1U);
    EXPECT_EQ(count_within(world, "Spot, $this == \"bo\"", 100), 1U);
    EXPECT_EQ(count_within(world, "Spot($a), Pace($b), Likes($a, $b)", 30 * 2000), 2002U);
}

TEST(TextQuery, ClimbsLongChainsAndCyclesInLinearSteps) {
    constexpr std::size_t size = 10'000;
    World world;
    const ComponentId road = tag(world, "Road");
    world.relations().define(road, {.transitive = true});
    std::vector<Entity> chain(size);
    world.spawn_batch(chain, Pace{});
    world.set(chain.back(), Spot{});
    world.names().set(chain.back(), "top");
    for (std::size_t index = 1; index < size; ++index) {
        world.hierarchy().attach(chain[index - 1], chain[index]);
        world.relations().add(chain[index], road, chain[index - 1]);
        world.relations().add(chain[index - 1], road, chain[index]);
    }
    EXPECT_EQ(count_within(world, "Pace, Spot(cascade)", 30 * size), size - 1);
    EXPECT_EQ(count_within(world, "Spot(up Road)", 30 * size), size);
    EXPECT_EQ(count_within(world, "Pace, !(Road, top)", 30 * size), 0U);
    EXPECT_EQ(count_within(world, "Road(top, $x)", 30 * size), size);
}

TEST(ToDynamic, MatchesWhatEachDoes) {
    World world = town();
    for (const char* text :
         {"Spot, !Pace", "Spot, Wet || Folk, ?Pace", "gear.Armour, ?Prefab", "gear.Armour(self)",
          "(In, land)", "Spot, (Likes, _), !(Fears, dog)", "Part, ?Spot(cascade)", "and|Zoë"}) {
        std::vector<std::string> rows;
        const DynamicQuery query =
            TextQuery::compile(world, text).value().to_dynamic(world).value();
        query.each([&](Entity entity, auto) { rows.push_back(world.names().path(entity)); });
        EXPECT_EQ(sorted_and_joined(rows), rows_of(world, text)) << text;
    }
}

TEST(ToDynamic, RefusesATermThatNoTypedQueryHas) {
    World world = town();
    for (const std::string term : {"(Likes, $x)", "(Likes, *)", "Spot(up)", "Pace(ada)", "Beast",
                                   "(After, may)", "!{ Wet }", "Unused", "$this != bo"}) {
        const auto query = TextQuery::compile(world, "Folk, " + term).value().to_dynamic(world);
        ASSERT_FALSE(query) << term;
        EXPECT_THAT(query.error().message, HasSubstr("query:1:7: ")) << term;
    }
}

TEST(ToDynamic, DrivesASystemThatWritesOnlyWhatItSays) {
    World world = town();
    const auto moved = world.query<Changed<Spot>>();
    const auto sped = world.query<Changed<Pace>>();
    moved.each([] {});
    sped.each([] {});

    Schedule schedule(world);
    const TextQuery query = TextQuery::compile(world, "Spot, Wet, [in] Pace").value();
    schedule.add("walk", query.to_dynamic(world).value(), [](std::span<void* const> values) {
        static_cast<Spot*>(values[0])->x += static_cast<const Pace*>(values[1])->x;
    });
    schedule.tick(1);
    EXPECT_EQ(world.get<Spot>(at(world, "dog")).x, 5);
    EXPECT_EQ(moved.count(), 1U);
    EXPECT_EQ(sped.count(), 0U);
}

} // namespace
} // namespace varve::query_test

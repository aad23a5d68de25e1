#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <varve/history.hpp>
#include <varve/schedule.hpp>

#include "fixture.hpp"

namespace varve::test::diff_test {
namespace {

using Differences = std::vector<FieldDifference>;

TEST(FieldDiff, GivesThePathOfEachPartThatDiffers) {
    const game::Everything before = game::everything();
    game::Everything after = before;
    EXPECT_EQ(diff_fields(ValueView::of(before), ValueView::of(after)), Differences{});

    after.grid[1][0] = 9;
    after.slots = {{"rope", 3}, {"sand", 1}};
    after.goal.reset();
    after.scores = {{"bob", 5}};
    EXPECT_EQ(diff_fields(ValueView::of(before), ValueView::of(after)),
              (Differences{{"grid[1][0]", "3", "9"},
                           {"slots[0].count", "2", "3"},
                           {"slots[1]", "", R"({"item": "sand", "count": 1})"},
                           {"goal", R"({"x": 3, "y": 4})", "null"},
                           {R"(scores["ada"])", "1", ""},
                           {R"(scores["bob"])", "2", "5"}}));
}

TEST(FieldDiff, DescribesComponentsResourcesAndPairs) {
    World world;
    const Entity a = world.spawn(game::Point{1, 2}, game::Mood::calm, Health{1});
    const Entity b = world.spawn();
    world.set_resource(game::Slot{"rope"});
    world.relations().set(a, b, game::Point{});
    const Snapshot before = snapshot(world);
    world[a].set(game::Point{1, 3}).set(game::Mood::sad).set(Health{2});
    world.resource_mut<game::Slot>().count = 4;
    world.relations().set(a, b, game::Point{5, 0});
    const Snapshot after = snapshot(world);

    const std::string id = to_string(a);
    EXPECT_EQ(describe_diff(before, after),
              id + ": game.Mood: \"calm\" -> \"sad\"\n" + id + ": game.Point.y: 2 -> 3\n" +
                  "resource: game.Slot.count: 1 -> 4\n" + id + ": pair with " + to_string(b) +
                  ": game.Point.x: 0 -> 5\n" + id + ": varve::test::Health changed\n");
    const Diff changes = diff(before, after);
    EXPECT_EQ(diff_fields(before, after, changes.components[1]), (Differences{{"y", "2", "3"}}));
    EXPECT_EQ(diff_fields(before, after, changes.components[2]), Differences{});
    EXPECT_EQ(diff_fields(before, after, changes.resources[0]), (Differences{{"count", "1", "4"}}));
}

// A world whose first entity has the point, as another type.
Snapshot with_point_as(const Type& type) {
    World world;
    const ComponentId id = world.component(type.component());
    const Entity entity = world.spawn();
    world.add(entity, id);
    ValueRef(type, world.get_mut(entity, id)).set(game::Point{1, 2});
    return snapshot(world);
}

TEST(FieldDiff, ComparesWorldsWhoseTypesDiffer) {
    World world;
    const std::string id = to_string(world.spawn(game::Point{1, 2}));
    const Snapshot ours = snapshot(world);
    const Type other =
        Type::structure("game.Point", {{"z", Type::of<int>()}, {"x", Type::of<double>()}});
    EXPECT_EQ(describe_diff(ours, with_point_as(other)),
              id + ": game.Point.y: 2 -> absent\n" + id + ": game.Point.z: absent -> 0\n");
    EXPECT_EQ(describe_diff(ours, with_point_as(Type::of<game::Point>().portable())), "");
}

TEST(FieldDiff, UndeclaredTypesThatAreSpelledAlikeGetPlainLines) {
    World world;
    const Entity entity = world.spawn();
    {
        struct Twin {
            int value;
        };
        world.set(entity, Twin{0});
    }
    struct Twin {
        int value;
    };
    world.set(entity, Twin{0});
    const Snapshot before = snapshot(world);
    world.set(entity, Twin{1});
    const Snapshot after = snapshot(world);
    EXPECT_EQ(describe_diff(before, after), to_string(diff(before, after)));
}

struct Secretive {
    int shown = 0;
    std::uint64_t hidden = 0;
};
VARVE_REFLECT(Secretive, "Secretive", shown);

std::uint64_t varve_hash(const Secretive& value) {
    return value.hidden;
}

TEST(FieldDiff, AChangeOutsideTheFieldsIsStillReported) {
    World world;
    const Entity entity = world.spawn(Secretive{});
    const Snapshot before = snapshot(world);
    world.get_mut<Secretive>(entity).hidden = 1;
    EXPECT_EQ(describe_diff(before, snapshot(world)), to_string(entity) + ": Secretive changed\n");
}

TEST(FieldDiff, DescribesTheStateOfSchedulesWithoutInternalNames) {
    World world;
    Schedule schedule(world);
    schedule.add<Changed<game::Point>>("watch", [](Entity) {});
    const Snapshot before = snapshot(world);
    schedule.tick(1);
    EXPECT_EQ(describe_diff(before, snapshot(world)),
              "resource: the change cursors of systems added\n"
              "resource: the state of schedules added\n");
}

} // namespace
} // namespace varve::test::diff_test

#include <stdexcept>

#include <varve/commands.hpp>

#include "fixture.hpp"

namespace varve::script_test {
namespace {

TEST(ScriptHost, FillsDeclaredTypesThatTheWorldHasNotSeen) {
    Stage stage;
    ASSERT_EQ(
        stage.run(
            "using game.*\nada {}\n"
            "ship { Spot: {x: 1}\n Crew: {\"on\", [{2}, {3, 4}], right, ada}; (game.Side, left) }"),
        "");
    const Crew& crew = stage.world.get<Crew>(stage.find("ship"));
    EXPECT_EQ(stage.world.get<Spot>(stage.find("ship")).y, 7);
    EXPECT_EQ(crew.motto, "on");
    ASSERT_EQ(crew.posts.size(), 2U);
    EXPECT_EQ(crew.posts[1].y, 4);
    EXPECT_EQ(crew.side, Side::right);
    EXPECT_EQ(crew.captain, stage.find("ada"));
    EXPECT_FALSE(stage.find("game.space"));
    EXPECT_EQ(stage.world.relations().target<Side>(stage.find("ship")),
              stage.find("game.Side.left"));
}

TEST(ScriptHost, SeesSingletonsAsResourcesAndSlotsAsSlots) {
    Stage stage;
    ASSERT_EQ(stage.run("$ { game.space.Spot: {5} }\nprefab P { slot gun }\ne : P {}"), "");
    EXPECT_EQ(stage.world.resource<Spot>().x, 5);
    EXPECT_EQ(stage.world.prefabs().slot(stage.find("e"), stage.find("P.gun")),
              stage.find("e.gun"));
    const Entity other = stage.world.prefabs().instantiate(stage.find("P"));
    EXPECT_TRUE(stage.world.prefabs().slot(other, stage.find("P.gun")));
}

TEST(ScriptHost, HasItsPrefabsInstantiatedByItsOwnRules) {
    struct Plain {
        int number;
    };
    Stage stage;
    World& world = stage.world;
    const Entity pilot = world.spawn();
    const Entity prefab = world.spawn(Prefab{}, Plain{3}, Crew{"", {}, Side::left, pilot});
    world.hierarchy().attach(pilot, prefab);
    world.names().set(prefab, "Ship");
    world.names().set(pilot, "pilot");
    ASSERT_EQ(stage.run("e : Ship {}"), "");
    EXPECT_EQ(world.get<Plain>(stage.find("e")).number, 3);
    EXPECT_EQ(world.get<Crew>(stage.find("e")).captain, stage.find("e.pilot"));
    EXPECT_FALSE(world.has<Prefab>(stage.find("e.pilot")));
}

TEST(ScriptHost, OffersVariablesFunctionsAndMethods) {
    Stage stage;
    stage.runner.set_variable("level.size", 3);
    stage.runner.set_variable("title", "Moor");
    stage.runner.set_function("level.twice", [](double value) { return 2 * value; });
    stage.runner.set_method("sum", [](const Spot& spot, int more) {
        return spot.x + spot.y + static_cast<float>(more);
    });
    stage.runner.set_function("broken", []() -> int { throw std::runtime_error("no fuel"); });
    ASSERT_EQ(stage.run("export const p = game.space.Spot: {level.twice(level.size), 1}"), "");
    EXPECT_EQ(stage.value("\"$title {p.sum(2):.0}\""), R"("Moor 9")");
    EXPECT_THAT(stage.run("const n: broken()"), StartsWith("s:1:10: 'broken' has failed: no fuel"));
}

TEST(ScriptHost, RunsATemplateAgainBySettingItsProps) {
    Stage stage;
    ASSERT_EQ(stage.run("template Row { prop n: 3\n for i in 0..n { _ { f32: 1 / (n - 9) } } "
                        "}\nRow row { own {} }"),
              "");
    const Entity row = stage.find("row");
    const auto set_count = [&](const std::string& count) {
        stage.world.set(row, stage.world.find_component("Row"),
                        stage.runner.evaluate("Row: {" + count + '}').value().data());
    };
    const auto children = [&] {
        return std::ranges::distance(stage.world.hierarchy().children(row));
    };
    EXPECT_EQ(children(), 4);
    set_count("1");
    EXPECT_EQ(children(), 2);
    set_count("5");
    EXPECT_EQ(children(), 6);
    EXPECT_THROW(set_count("9"), Error);
    EXPECT_EQ(children(), 6);
    EXPECT_TRUE(stage.find("row.own"));
}

TEST(ScriptHost, RunsTheTemplateOfAPrefabThatItInstantiates) {
    Stage stage;
    ASSERT_EQ(stage.run("template T { prop n: 1\n T2 {} }\nprefab P { T: {} }"), "");
    EXPECT_TRUE(stage.world.names().find(stage.world.prefabs().instantiate(stage.find("P")), "T2"));
}

TEST(ScriptHost, RunsOneParsedScriptInManyWorlds) {
    const Script script = Script::parse("for i in 0..600 { _ { game.space.Spot: {i} } }").value();
    Stage first;
    Stage second;
    for (Stage* stage : {&first, &first, &second, &second}) {
        ASSERT_TRUE(stage->runner.run(script));
    }
    float sum = 0;
    first.world.each([&sum](const Spot& spot) { sum += spot.x; });
    EXPECT_EQ(sum, 599 * 600);
    EXPECT_EQ(state_hash(first.world), state_hash(second.world));
}

TEST(ScriptCoreCalls, AddsABaseThatIsNoPrefab) {
    World world;
    Commands commands(world);
    const Entity base = commands.spawn(Spot{});
    const Entity heir = commands.spawn();
    commands.add_base(heir, base);
    commands.apply();
    EXPECT_TRUE(world.prefabs().is_a(heir, base));
    EXPECT_FALSE(world.has<Spot>(heir));
    commands.add_base(base, heir);
    EXPECT_THROW(commands.apply(), Error);
}

TEST(ScriptCoreCalls, RenamesOnlyARunTimeComponentAndOnlyToAFreeName) {
    World world;
    const ComponentId old = world.component({.name = "Heat", .size = 4, .alignment = 4});
    world.add(world.spawn(), old);
    const Snapshot before = snapshot(world);
    world.rename_component(old, "Cold");
    EXPECT_EQ(snapshot(world).find_component("Cold"), old);
    EXPECT_EQ(before.find_component("Heat"), old);

    const ComponentId wide = world.component({.name = "Heat", .size = 8, .alignment = 8});
    EXPECT_THAT(world.component_ids(), testing::IsSupersetOf({old, wide}));
    EXPECT_THROW(world.rename_component(old, "Heat"), Error);
    EXPECT_THROW(world.rename_component(world.component<Spot>(), "Other"), Error);
    EXPECT_THROW(restore(world, before), Error);
    EXPECT_THAT(Type::declared_names(), testing::Contains("game.units.Crew"));
}

} // namespace
} // namespace varve::script_test

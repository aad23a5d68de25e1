#include <varve/history.hpp>
#include <varve/scan.hpp>

#include "fixture.hpp"

namespace varve::script_test {
namespace {

TEST(ScriptReload, ReplacesOnlyWhatTheScriptMade) {
    Stage stage;
    World& world = stage.world;
    world.names().set(world.spawn(Spot{1, 1}), "player");
    ASSERT_EQ(stage.load("T {}\na { T; (T, player) }\ngone {}\n_ { T }\nplayer { T; i32: 1 }\n$ { "
                         "game.Side: right }"),
              "");
    const Entity a = stage.find("a");
    const Entity child = world.spawn();
    world.hierarchy().attach(child, a);
    world.set(a, Spot{2, 2});

    ASSERT_EQ(stage.load("T {}\na { i32: 2 }\nplayer { i32: 3 }"), "");
    EXPECT_EQ(stage.find("a"), a);
    EXPECT_EQ(world.size(), 4U);
    EXPECT_EQ(world.hierarchy().parent(child), a);
    EXPECT_EQ(world.get<Spot>(a).x, 2);
    EXPECT_EQ(stage.value("a.has(T) || a.has(pair(T, player)) || player.has(T)"), "false");
    EXPECT_EQ(stage.value("a[i32] + player[i32]"), "5");
    EXPECT_EQ(world.try_resource<Side>(), nullptr);
    EXPECT_THAT(stage.load("a { T }"), HasSubstr("'T' is not known"));

    ASSERT_TRUE(stage.runner.unload("s"));
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(stage.value("player.has(i32)"), "false");
    EXPECT_TRUE(world.has<Spot>(stage.find("player")));
}

TEST(ScriptReload, TakesBackWhatARestoredStateWasGiven) {
    Stage stage;
    const std::string lean = "T {}\na { i32: 1 }";
    ASSERT_EQ(stage.load(lean + "\na { T; (T, a) }\n$ { game.Side: right }"), "");
    const Snapshot rich = snapshot(stage.world);
    ASSERT_EQ(stage.load(lean), "");

    restore(stage.world, rich);
    ASSERT_TRUE(ScriptRunner(stage.world).load(Script::parse(lean, "s").value()));
    EXPECT_EQ(stage.value("a.has(T) || a.has(pair(T, a))"), "false");
    EXPECT_EQ(stage.world.try_resource<Side>(), nullptr);
    EXPECT_TRUE(resources_of(stage.world).empty());
}

TEST(ScriptReload, LeavesWhatTheProgramAddedAfterARestore) {
    Stage stage;
    const Entity player = stage.world.spawn();
    stage.world.names().set(player, "player");
    const Snapshot bare = snapshot(stage.world);
    ASSERT_EQ(stage.load("player { game.space.Spot: {1, 1} }"), "");

    restore(stage.world, bare);
    stage.world.set(player, Spot{2, 2});
    ASSERT_TRUE(stage.runner.unload("s"));
    EXPECT_TRUE(stage.world.has<Spot>(player));
}

TEST(ScriptReload, GivesWhatAFirstLoadGives) {
    const std::string text = std::string(vec) +
                             "R { Symmetric }\nprefab P { slot s { Vec: {1} } }\n"
                             "template T { prop n: 2\n for i in 0..n { \"c$i\" : P {} } }\n"
                             "T a { Vec: {x += 1} }\nb { (R, a); (ChildOf, a) }\n_ : P {}";
    Stage stage;
    ASSERT_EQ(stage.load(text), "");
    const std::size_t size = stage.world.size();
    for (int round = 0; round != 2; ++round) {
        ASSERT_EQ(stage.load(text), "");
        EXPECT_EQ(stage.world.size(), size);
        EXPECT_EQ(stage.value("a[Vec].x + a.c1.s[Vec].x"), "2");
        EXPECT_EQ(stage.value("a.has(pair(R, a.b))"), "true");
        EXPECT_EQ(stage.world.prefabs().slot(stage.find("a.c0"), stage.find("P.s")),
                  stage.find("a.c0.s"));
    }
}

TEST(ScriptReload, LeaksNothingWhileTheProgramSetsPropsBetweenLoads) {
    const std::string text =
        "prefab P { arm {}\n _ {} }\n"
        "template T { prop n: 1\n (IsA, P)\n for i in 0..n { _ : P {} } }\nT own";
    Stage stage;
    ASSERT_EQ(stage.load(text), "");
    ASSERT_EQ(stage.run("T other"), "");
    const std::size_t size = stage.world.size();
    const std::size_t components = stage.world.component_ids().size();
    for (int round = 0; round != 3; ++round) {
        const ValueArray props = stage.runner.evaluate("T: {3}").value();
        stage.world.set(stage.find("own"), stage.world.find_component("T"), props.data());
        ASSERT_EQ(stage.load(text), "");
        EXPECT_EQ(stage.world.size(), size);
        EXPECT_EQ(stage.world.component_ids().size(), components);
        EXPECT_TRUE(stage.find("own.arm") && stage.find("other.arm"));

        const std::uint64_t hash = state_hash(stage.world);
        EXPECT_NE(stage.load(text + "\nown { Missing }"), "");
        EXPECT_EQ(state_hash(stage.world), hash);
    }
}

TEST(ScriptReload, CarriesValuesOverToAChangedType) {
    Stage stage;
    ASSERT_EQ(stage.load("struct S { n = i16 }\nR {}\na { S: {1} }\n$ { S: {4} }"), "");
    ASSERT_EQ(stage.run("prefab other { S: {300}; (R, a) }"), "");
    ASSERT_EQ(stage.load("struct S { text = string; n = f32 }\nR { Exclusive }\na { S: {\"x\", 2} "
                         "}\n$ { S: {n: 5} }"),
              "");
    EXPECT_EQ(stage.value("a[S]"), R"({"text": "x", "n": 2})");
    EXPECT_EQ(stage.value("other[S].n + S[S].n"), "305");
    EXPECT_EQ(stage.value("other.has(pair(R, a))"), "true");
    EXPECT_TRUE(stage.world.relations().options(stage.world.find_component("R")).exclusive);

    const std::uint64_t hash = state_hash(stage.world);
    EXPECT_THAT(stage.load("struct S { n = i8 }"), HasSubstr("does not fit the new type"));
    EXPECT_EQ(state_hash(stage.world), hash);
    EXPECT_EQ(state_hash(fork(snapshot(stage.world))), hash);
}

TEST(ScriptReload, RunsAChangedTemplateForTheInstancesOfOthers) {
    Stage stage;
    ASSERT_EQ(stage.load("template T { prop n: 1\n old {} }"), "");
    ASSERT_EQ(stage.run("T e(5)"), "");
    ASSERT_EQ(stage.load("template T { prop n: 1\n prop m: 2\n young { i64: n * m } }"), "");
    EXPECT_FALSE(stage.find("e.old"));
    EXPECT_EQ(stage.value("e.young[i64]"), "10");
}

TEST(ScriptReload, FollowsAFileAndItsIncludesOnceTheyHaveSettled) {
    const Folder folder;
    Stage stage;
    const auto settle = [&stage] {
        EXPECT_EQ(stage.runner.poll().value(), 0U);
        return stage.runner.poll();
    };
    EXPECT_THAT(stage.runner.watch(folder.write("main.flecs", "include lib/n\ne { i64: n }"))
                    .error()
                    .message,
                HasSubstr("main.flecs:1:1: cannot read"));
    folder.write("lib/n.flecs", "export const n: 1");
    EXPECT_EQ(settle().value(), 1U);

    const std::filesystem::path part = folder.path / "lib/n.flecs";
    const auto time = std::filesystem::last_write_time(part);
    folder.write("lib/n.flecs", "export const n: 2");
    std::filesystem::last_write_time(part, time);
    EXPECT_EQ(settle().value(), 1U);
    EXPECT_EQ(stage.value("e[i64]"), "2");

    folder.write("lib/n.flecs", "");
    EXPECT_EQ(settle().value(), 0U);
    folder.write("lib/n.flecs", "export const n:");
    EXPECT_THAT(settle().error().message, HasSubstr("lib/n.flecs:1:16: expected a value"));
    EXPECT_EQ(settle().value(), 0U);
    EXPECT_EQ(stage.value("e[i64]"), "2");
}

TEST(ScriptInclude, StaysWithinWhatTheHostAllows) {
    const Folder folder;
    folder.write("secret.flecs", "secret {}");
    folder.write("mod/a.flecs", "include b\n_ {}");
    folder.write("mod/b.flecs", "_ {}");
    folder.write("mod/ring.flecs", "include ring");
    const ScriptOptions confined{.include_root = folder.path / "mod"};
    Stage stage(confined);
    EXPECT_EQ(stage.run("include a\ninclude b.flecs // again"), "");
    EXPECT_EQ(stage.world.size(), 2U);

    EXPECT_THAT(stage.run("include ring"), HasSubstr("would include itself"));
    EXPECT_THAT(stage.run("include ../secret"), HasSubstr("'..'"));
    EXPECT_THAT(stage.run("include " + (folder.path / "secret").generic_string()),
                HasSubstr("absolute"));
    EXPECT_THAT(Stage({.includes = ScriptIncludes::forbid}).run("include a"),
                HasSubstr("does not let"));
    EXPECT_THAT(
        Stage({{.include_depth = 1}, ScriptIncludes::allow, folder.path / "mod"}).run("include a"),
        HasSubstr("include_depth"));
    std::error_code no_links;
    std::filesystem::create_directory_symlink(folder.path, folder.path / "mod/out", no_links);
    if (!no_links) {
        EXPECT_THAT(stage.run("include out/secret"), HasSubstr("outside"));
    }
}

} // namespace
} // namespace varve::script_test

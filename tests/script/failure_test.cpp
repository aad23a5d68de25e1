#include <memory>
#include <utility>

#include "fixture.hpp"

namespace varve::script_test {
namespace {

TEST(ScriptFailure, ShowsThePlaceTheLineAndANearName) {
    EXPECT_EQ(Stage().run(std::string(vec) + "é {\tVce: {1} }"),
              "s:2:5: 'Vce' is not known here. Did you mean 'Vec'?\n"
              "    é { Vce: {1} }\n"
              "        ^");
}

TEST(ScriptFailure, NamesTheMistake) {
    const std::pair<const char*, const char*> cases[] = {
        {"a {", "s:1:3: this '{' is never closed"},
        {"a {}\n}", "s:2:1: this '}' closes nothing"},
        {"a { string: \"x }", "has no closing \""},
        {"a {}\n\xff", "s:2:1: the text is neither UTF-8"},
        {"const n: 10px", "is not a number"},
        {"const n: 1\nconst n: 2", "s:2:7: the variable 'n' is already declared"},
        {"const speed: 1\nconst n: $sped", "Did you mean 'speed'?"},
        {"const n: sin(1)", "It needs 'using flecs.script.math'"},
        {"a { game.space.Spto }", "Did you mean 'Spot'?"},
        {"a { game.units.Crew: {moto: \"\"} }", "Did you mean 'motto'?"},
        {"a { game.Side: rihgt }", "Did you mean 'right'?"},
        {"const n = u8: 256", "'u8' cannot hold '256'"},
        {"const n = i64: 1e30", "cannot hold"},
        {"const n = f32: 1e300", "too large"},
        {"const n: 1 % 0", "division by zero"},
        {"const n: 1 << 64", "0 to 63"},
        {"const n: 1.0 == 1", "equality"},
        {"const n: {1}", "is not known"},
        {"array A(i8, 2)\nconst a = A: [1]\nconst n: a[2]", "no element 2"},
        {"T {}\na { T: {1} }", "it is a tag"},
        {"a { b {}\n (ChildOf, b) }", "cannot become a child"},
        {"a {}\nb : a {}\na : b {}", "made from itself"},
        {"prefab P { c : P {} }", "made from itself"},
        {"fn f(a: i32) -> i32 { b }", "'b' is not known"},
        {"template T { c { Missing } }", "'Missing' is not known"},
        {"template T { prop n: 1\n f32: 1 / n }\nT e(0)", "s:3:1: reached from here"},
        {"struct game.space.Spot { x = i8 }", "already defined"},
    };
    for (const auto& [script, message] : cases) {
        EXPECT_THAT(Stage().run(script), HasSubstr(message)) << script;
    }
}

TEST(ScriptFailure, StopsARunawayAtALimit) {
    const ScriptLimits limits{.file_size = 5000,
                              .steps = 20'000,
                              .entities = 50,
                              .value_size = 1000,
                              .memory = 1'000'000};
    std::string sum = "const n: 1";
    for (int count = 0; count != 200; ++count) {
        sum += " + 1";
    }
    const std::pair<std::string, const char*> cases[] = {
        {std::string(5001, ' '), "file_size"},
        {std::string(4000, '{'), "nesting"},
        {"const n: " + std::string(4000, '('), "nesting"},
        {sum, "nesting"},
        {"fn f(n: i32) -> i32 { f(n) }\nconst n: f(1)", "recursion"},
        {"template T { T: {} }\nT e", "recursion"},
        {"for i in 0..9223372036854775807 {}", "steps"},
        {"for i in 0..99 { _ {} }", "entities"},
        {"fn f(s: string) -> string { f(\"$s$s\") }\nconst s: f(\"a\")", "value_size"},
        {"array A(f64, 4000000000)", "value_size"},
        {"for i in 0..9999 { const s: \"{0.5:999}\" }", "memory"},
    };
    for (const auto& [script, limit] : cases) {
        EXPECT_THAT(Stage({limits}).run(script), HasSubstr(std::string("ScriptLimits::") + limit))
            << script;
    }
    EXPECT_THAT(Stage().run("b0 {}\nfor i in 0..99 { \"b{i + 1}\" : \"b$i\" {} }"),
                HasSubstr("too long a chain"));
}

TEST(ScriptFailure, ChangesNothing) {
    Stage stage;
    Stage twin;
    for (Stage* one : {&stage, &twin}) {
        ASSERT_EQ(one->load("a { game.space.Spot: {1, 2}; b {} }"), "");
    }
    int heard = 0;
    const Observer on_set = stage.world.on_set<Spot>([&heard](Entity, const Spot&) { ++heard; });
    const Observer on_remove =
        stage.world.on_remove<Spot>([&heard](Entity, const Spot&) { ++heard; });

    EXPECT_NE(
        stage.load(
            "struct S { n = i8 }\n$ { S: {1} }\na { game.space.Spot: {3} }\nc {}\nd { S: {999} }"),
        "");
    EXPECT_EQ(state_hash(stage.world), state_hash(twin.world));
    EXPECT_EQ(stage.world.spawn(), twin.world.spawn());
    EXPECT_EQ(heard, 0);
    EXPECT_FALSE(stage.world.find_component("S"));
    EXPECT_EQ(stage.load("struct S { n = i16 }\nd { S: {999} }"), "");
}

TEST(ScriptFailure, NeedsNoCopyOfTheWorld) {
    struct Unique {
        std::unique_ptr<int> number;
    };
    Stage stage;
    stage.world.names().set(stage.world.spawn(Prefab{}, Unique{}), "P");
    EXPECT_THAT(stage.run("a {}\nb : P {}"), StartsWith("s:2:1: "));
    EXPECT_EQ(stage.world.size(), 1U);
    EXPECT_EQ(stage.run("P { i32: 1 }"), "");
}

} // namespace
} // namespace varve::script_test

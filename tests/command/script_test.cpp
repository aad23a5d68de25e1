#include "command.hpp"

namespace varve::command_test {
namespace {

TEST_F(Command, DumpsAScriptAsItDoesTheSaveThatIsMadeFromIt) {
    write("scene.flecs", "struct V { x = f32 }\nenum E { A, B }\nAt { Transitive }\ntemplate T {}\n"
                         "T e { (At, V): {2}; (E, B) }");
    const std::string dump = output_of("dump scene.flecs");
    EXPECT_EQ(dump, R"json({"entities":[
{"path":"At","tags":[],"pairs":[],"components":{}},
{"path":"e","tags":[],"pairs":[["E","E.B"]],"components":{"(At,V)":{"x":2},"T":{}}}
]}
)json");
    for (const std::string save : {"scene.varve", "scene.json"}) {
        output_of("convert scene.flecs " + save);
        EXPECT_EQ(output_of("dump " + save), dump);
    }
}

TEST_F(Command, ShowsAnInheritedSlotUnderThePrefabThatDeclaredIt) {
    write("scene.flecs", "prefab A { slot s }\nprefab B : A {}\nb : B {}");
    const std::string dump = output_of("dump scene.flecs");
    EXPECT_THAT(dump, HasSubstr(R"("B.s","prefab":true,"tags":[],"pairs":[["SlotOf","A"]])"));
    EXPECT_THAT(dump, HasSubstr(R"(["A.s","b.s"])"));
    EXPECT_THAT(output_of("query scene.flecs 'SlotOf(B.s, $x)' --json"),
                HasSubstr(R"("vars":{"x":"A"})"));
}

TEST_F(Command, GivesThePlaceOfAMistakeInAScript) {
    write("bad.flecs", "a {}\nb { c }");
    EXPECT_THAT(error_of("check bad.flecs", 1), HasSubstr("bad.flecs:2:5: 'c' is not known here."));
}

} // namespace
} // namespace varve::command_test

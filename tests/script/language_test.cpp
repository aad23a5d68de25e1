#include <initializer_list>

#include "fixture.hpp"

namespace varve::script_test {
namespace {

struct Example {
    const char* script;
    const char* expression;
    const char* json;
};

void expect_examples(std::initializer_list<Example> examples) {
    for (const Example& example : examples) {
        Stage stage;
        EXPECT_EQ(stage.run(std::string(vec) + example.script), "");
        EXPECT_EQ(stage.value(example.expression), example.json) << example.script << '\n'
                                                                 << example.expression;
    }
}

TEST(ScriptLanguage, CalculatesByTheRulesOfEachType) {
    expect_examples({
        {"", "1 + 2 * 3 << 1 | 1", "15"},
        {"", "9 / 2", "4.5"},
        {"a {}", "a.parent() == #0", "true"},
        {"", "i32: -9 / 2", "-4"},
        {"", "-0b101 % 3 + 0x10", "14"},
        {"", "9223372036854775807 + 1", "-9223372036854775808"},
        {"", "-9223372036854775808 % -1", "0"},
        {"", "18446744073709551615 > 1", "true"},
        {"", "false && 1 / 0 > 0", "false"},
        {"", "(1 +\n2\n* 3)", "7"},
        {"export const f = f32: 0.7", "i32: f * 10", "7"},
        {"export const v = Vec: {1, 2}", "-v * 2 + v.yx", R"({"x": 0, "y": -3})"},
        {"export const v = Vec: {3, 4}", "flecs.script.math.length(v)", "5"},
        {"struct C { r = u8; g = u8; b = u8 }\nexport const c = C: {1, 2, 3}", "C: {c.bg, 9}",
         R"({"r": 3, "g": 2, "b": 9})"},
        {"", "match \"b\" { \"a\": 1, _: 2.5 }", "2.5"},
        {"const k: 3\nfn gcd(a: i64, b: i64) -> i64 { match b { 0: a * k, _: gcd(b, a % b) } }",
         "gcd(12, 18)", "18"},
    });
}

TEST(ScriptLanguage, InterpolatesAndFormatsStrings) {
    expect_examples({
        {"export const n: 4", R"("$n {n / 8} \$n {n > 1}")", R"("4 0.500000 $n true")"},
        {"export const w: 7", R"("{2.5:_^w.1}|{-2.5:07.2}|{250.0:+.1E}|{1.0:<(w - 3).0}|")",
         R"("__2.5__|-002.50|+2.5E+02|1   |")"},
        {"enum E { Low, High }\na.b {}", R"("{E.High} {a.b}")", R"("High a.b")"},
        {"", "`a\n\\{b}`", R"("a\n{b}")"},
    });
}

TEST(ScriptLanguage, DefinesTypes) {
    expect_examples({
        {"enum E(underlying_type: u8) { A, B = 5\n C {} }", "i32: E.C", "6"},
        {"bitmask M { A, B, C }", "M: A | C", R"("A|C")"},
        {"struct S { at { u = i8; v = i8, 2 } }", "S: {at.v: [1]}",
         R"({"at": {"u": 0, "v": [1, 0]}})"},
        {"vector L(Vec)\ne { L: [{1}, {y: 2}] }", "e[L][1].y", "2"},
        {"map M(string, i32)\ne { M: [\"a\": 1, \"b\": 2] }", "e[M][\"b\"]", "2"},
        {"e { i32: 3 }", "e[i32]", "3"},
    });
}

TEST(ScriptLanguage, BuildsScenes) {
    expect_examples({
        {"e { Vec: {1, 2}; Vec: {y *= 4} }", "e[Vec]", R"({"x": 1, "y": 8})"},
        {"e { Vec: {1, 2}; Vec: {5} }", "e[Vec]", R"({"x": 5, "y": 0})"},
        {"with Vec { for i in 0..3 { \"e$i\" = i, 1 } }", "e2[Vec].x", "2"},
        {"T {}\nwith T { a { b {} } }", "a.b.has(T)", "true"},
        {"T {}\nfor i in 0..2 { \"p$i\" { if i == 1 { T {} }\n c { T } } }",
         "p0.c.has(T) && p1.c.has(p1.T)", "true"},
        {"const t: new {}\ne { $t; entity: {t} }", "e.has(e[entity])", "true"},
        {"R { Exclusive }\na, b\ne { (R, a); (R, b) }", "e.has(pair(R, a))", "false"},
        {"a {}\nb { (ChildOf, a) }", "a.b.path()", R"("a.b")"},
        {"Kind {}\nSub : Kind {}", "Sub.has(pair(IsA, Kind))", "true"},
        {"prefab P { w { Vec: {1, 2} } }\nprefab Q : P { w { Vec: {y: 3} } }\ne : Q", "e.w[Vec]",
         R"({"x": 1, "y": 3})"},
        {"Vec { (OnInstantiate, Inherit) }\nprefab P { Vec: {1} }\ne : P {}\nP { Vec: {4} }",
         "e[Vec].x", "4"},
        {"module m.n\n@brief Hi there\ne {}", "m.n.e.doc_brief()", R"("Hi there")"},
        {"a { export const v = Vec: {6} }\ne // comment\n\n{ a.$v }", "e[Vec].x", "6"},
        {"$ { Vec: {3} }", "Vec[Vec].x", "3"},
        {"größe { \"мой дом\" {} }", "entity: \"größe.мой дом\"", "\"größe.мой дом\""},
    });
}

TEST(ScriptLanguage, RunsTemplates) {
    expect_examples({
        {"const k: 2\ntemplate T { prop n: 1\n Vec: {n * k} }\nT e(4)", "e[Vec].x", "8"},
        {"template T { prop n: 2\n if n > 0 { T sub(n - 1) } }\nT e", "e.sub.sub[T].n", "0"},
        {"template T { c { entity: {this} } }\nT e", "e.c[entity]", R"("e")"},
        {"template T { mut on: false\n bool: on }\nT e\ne { T.mut: {true} }", "e[bool]", "true"},
        {"template T { prop a: 1\n prop b: \"x\" }", "T: {a: 2}", R"({"a": 2, "b": "x"})"},
        {"template T { Tag {}\n c { Tag } }\nT e\nT f", "f.c.has(f.Tag)", "true"},
    });
}

// The first is the published first output of SplitMix64 for the seed 0.
TEST(ScriptLanguage, DrawsTheSameNumbersOnEveryPlatform) {
    expect_examples({
        {"using flecs.script.math\nconst r = Rng: {}\nexport const n: r.u(0xffffffffffffffff)", "n",
         "16294208416658607535"},
        {"using flecs.script.math\nconst r = Rng: {9}\nconst s = Rng: {9}\n"
         "export const same: r.u(999999) == s.u(999999) && r.u(999999) != r.u(999999)",
         "same", "true"},
        {"using flecs.script.math\nconst r = Rng: {1}\ntemplate T { u64: r.u(999999) }\nT a\nT b",
         "a[u64] != b[u64]", "true"},
    });
}

TEST(ScriptLanguage, ReadsTextHoweverItWasSaved) {
    const std::u16string wide = u"\ufeffé {\r\n\ti32: 1\r\n}";
    std::string little;
    std::string big;
    for (const char16_t unit : wide) {
        little += {static_cast<char>(unit), static_cast<char>(unit >> 8U)};
        big += {static_cast<char>(unit >> 8U), static_cast<char>(unit)};
    }
    for (const std::string& text :
         {std::string("\xef\xbb\xbfé {\r\n\ti32: 1\r\n}"), little, big, little.substr(2)}) {
        Stage stage;
        EXPECT_EQ(stage.run(text), "");
        EXPECT_EQ(stage.value("é[i32]"), "1");
    }
}

} // namespace
} // namespace varve::script_test

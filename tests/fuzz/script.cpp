// Loads any bytes as a script, in place of an earlier one. A failure must change nothing, and a
// success must leave a valid world.
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include <varve/history.hpp>
#include <varve/script.hpp>
#include <varve/validate.hpp>

#include "fuzz.hpp"

namespace varve::fuzz {
namespace {

constexpr std::string_view earlier = "struct V { x = f32; y = f32 }\nTag {}\n"
                                     "prefab P { V: {1, 2}; slot s { Tag } }\na : P { (Tag, P) }\n";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): each seed goes over several lines.
constexpr std::string_view seeds[] = {
    earlier,
    "struct V { x = f32; n = i8, 2 }\nenum E { A, B }\nbitmask M { C, D }\nvector L(string)\n"
    "a { V: {x: 1.5, n: [1, -2]}; E: B; M: C | D; L: [\"t\", `u`]; (E, A) }\n$ { V: {} }",
    "struct V { x = f64 }\ntemplate T {\n prop n: 2\n mut m: true\n for i in 0..n {\n"
    "  \"c_$i\" { V: {x += i / 2} }\n }\n}\nT a(3)\nprefab P { T: {} }\nb : P { T: {n: 1} }",
    "using flecs.script.math\nfn f(n: i32) -> i32 {\n match n {\n 0: 1\n _: f(n - 1) * n\n }\n}\n"
    "const r = Rng: {7}\nexport const s: \"{r.f(1):*>9.2} {f(4) << 2 % 3}\"\n"
    "if sqrt(2) > 1 && !false { a {} } else { const e: new b { i32: 1 } }",
    "module m\nR { Exclusive; Symmetric }\nT { (With, R); (OnInstantiate, Inherit) }\n@brief text\n"
    "with T, (R, T) { a, b }\n(IsA, a) { c { (ChildOf, b); string: a.parent().name() } }",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

} // namespace

void write_seeds(const std::filesystem::path& corpus) {
    for (const std::string_view seed : seeds) {
        add_seed(corpus, seed);
    }
}

void try_input(std::string_view input) {
    const ScriptLimits limits{
        .nesting = 32, .recursion = 16, .steps = 20'000, .entities = 200, .memory = 1U << 22U};
    const Result<Script> script = Script::parse(input, "script", limits);
    if (!script) {
        require(script.error().message.starts_with("script:"), "a failure gives its place");
        return;
    }
    World world;
    ScriptRunner runner(world, {limits, ScriptIncludes::forbid});
    runner.load(Script::parse(earlier).value()).value();
    const std::uint64_t hash = state_hash(world);
    if (!runner.load(script.value())) {
        require(state_hash(world) == hash, "a failure changes nothing");
    }
    require(static_cast<bool>(validate(world)), "the world is valid");
}

} // namespace varve::fuzz

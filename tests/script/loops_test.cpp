// From its second turn on, a loop makes simple entities in a shorter way, which must mean the same.
#include <algorithm>
#include <string>
#include <vector>

#include <varve/state.hpp>

#include "fixture.hpp"

namespace varve::script_test {
namespace {

// A line for each entity, with its named ancestors and its values, sorted.
std::vector<std::string> census(const World& world) {
    const StateReader state(world);
    std::vector<std::string> lines;
    for (std::uint32_t slot = 0; slot != state.slots(); ++slot) {
        const Entity entity = state.occupant(slot);
        std::vector<std::string> parts;
        for (const ComponentValue value : world.components(entity)) {
            const ComponentInfo info = world.info(value.id);
            const std::optional<Type> type = Type::from(info.schema);
            parts.push_back(std::string(info.name) + (type ? to_json({*type, value.value}) : ""));
        }
        std::ranges::sort(parts);
        std::string& line = lines.emplace_back(world.names().get(entity));
        for (const Entity above : world.hierarchy().ancestors(entity)) {
            line.append("<").append(world.names().get(above));
        }
        for (const std::string& part : parts) {
            line.append(" ").append(part);
        }
    }
    std::ranges::sort(lines);
    return lines;
}

TEST(ScriptLoops, MakeWhatTheirTurnsWouldOneByOne) {
    const std::string start = std::string(vec) + "Tag {}\nSeen {}\n";
    for (const std::string body : {
             "_ { Vec: {i, 2}; Tag }\n_ { game.space.Spot: {x: i} }\n_ { game.space.Spot }",
             "\"e$i\" { Vec: {i, 2}; Tag }",
             "same { Vec: {x += i} }",
             "_ { Vec: {x: i}; Vec: {y: 3} }",
             "home { _ { Vec: {i, 2} }; \"e$i\" { Tag } }",
             "prefab kit { _ { Vec: {i, 2} } }",
             "\"a.b$i\" { Vec: {i, 2} }",
             "if i == 3 { Tag { (With, Seen) } }\n_ { Tag }",
             "home { if i == 3 { Tag {} }\n_ { Tag } }",
             "with Seen { _ { Vec: {i, 2} } }",
         }) {
        std::string turns;
        for (int turn = 0; turn != 6; ++turn) {
            turns += "if true {\nconst i = i64: " + std::to_string(turn) + "\n" + body + "\n}\n";
        }
        Stage looped;
        Stage unrolled;
        EXPECT_EQ(looped.run(start + "for i in 0..6 {\n" + body + "\n}"), "") << body;
        EXPECT_EQ(unrolled.run(start + turns), "") << body;
        EXPECT_EQ(census(looped.world), census(unrolled.world)) << body;
    }
}

TEST(ScriptLoops, AreReplacedByAReloadAndUndoneByAFailure) {
    Stage stage;
    const auto load = [&stage](const std::string& count, const std::string& x) {
        return stage.load("for i in 0.." + count + " {\n_ { game.space.Spot: {" + x + "} }\n}");
    };
    EXPECT_EQ(load("1500", "i"), "");
    EXPECT_EQ(load("1100", "i"), "");
    EXPECT_NE(load("1500", "1 / (1200 - i)").find(":2:"), std::string::npos);
    float sum = 0;
    stage.world.each([&sum](const Spot& spot) { sum += spot.x + spot.y; });
    EXPECT_EQ(sum, 1100 * 1099 / 2 + 7 * 1100);
}

} // namespace
} // namespace varve::script_test

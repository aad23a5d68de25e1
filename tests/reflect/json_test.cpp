#include <bit>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include <gtest/gtest.h>

#include "fixture.hpp"

namespace varve::test::json_test {
namespace {

TEST(JsonText, HasEveryKind) {
    const game::Everything value = game::everything();
    EXPECT_EQ(json(value),
              R"({"flag": true, "letter": "q", "tiny": -8, "small": -16, "medium": -32, )"
              R"("large": -9223372036854775808, "byte": 200, "word": 60000, "count": 32, )"
              R"("size": 64, "single": 0.1, "real": 2.5, )"
              R"("text": "a text that is too long for the string itself", "friend_of": ")" +
                  to_string(value.friend_of) +
                  R"(", "mood": "sad", "traits": "digs|swims", "point": {"x": 1, "y": 2}, )"
                  R"("grid": [[1, 2], [3, 4]], "pair": ["left", "right"], )"
                  R"("slots": [{"item": "rope", "count": 2}], "bits": [true, false, true], )"
                  R"("goal": {"x": 3, "y": 4}, "scores": {"ada": 1, "bob": 2}, )"
                  R"("notes": [[-1, []], [2, ["two"]]]})");
}

TEST(JsonText, NumbersLoseNothing) {
    EXPECT_EQ(json(UINT64_MAX), "18446744073709551615");
    EXPECT_EQ(json(-0.0), "-0.0");
    EXPECT_EQ(json(0x1p53), "9007199254740992.0");
    EXPECT_EQ(json(5e-324), "5e-324");
    EXPECT_EQ(json(std::numeric_limits<float>::max()), "3.4028235e+38");
    EXPECT_EQ(json(-std::numeric_limits<float>::infinity()), R"("-Infinity")");
    EXPECT_EQ(json(std::numeric_limits<double>::quiet_NaN()), R"("NaN")");
    EXPECT_EQ(json(std::bit_cast<float>(0x7fc00001U)), R"("NaN:7fc00001")");
    // The shortest digits of this float give its neighbour if they are read as a double first.
    EXPECT_EQ(static_cast<float>(std::stod(json(7.038531e-26F))), 7.038531e-26F);
}

TEST(JsonText, TextIsEscapedOrGivenAsBytes) {
    EXPECT_EQ(json(std::string("\"\\\n\t\xc3\xa9")), "\"\\\"\\\\\\n\\u0009\xc3\xa9\"");
    EXPECT_EQ(json(std::string("a\xed\xa0\x80")), R"({"bytes": "61eda080"})");
    EXPECT_EQ(json(std::map<std::string, int>{{"\xff", 1}}), R"([[{"bytes": "ff"}, 1]])");
    EXPECT_EQ(json('\0'), R"("")");
    EXPECT_EQ(json('\xe9'), "\"\\u00e9\"");
    std::string text;
    append_json(text, "a\xc3");
    EXPECT_EQ(text, "\"a\\ufffd\"");
}

TEST(JsonText, NestedOptionalsStayApart) {
    using Twice = std::optional<std::optional<int>>;
    EXPECT_EQ(json(Twice()), "null");
    EXPECT_EQ(json(Twice(std::in_place)), "[null]");
    EXPECT_EQ(json(Twice(1)), "[1]");
}

TEST(JsonText, AnEntityCanBeItsPath) {
    World world;
    const Entity ship = world.spawn();
    const Entity turret = world.spawn();
    world.names().set(ship, "ship");
    world[turret].attach(ship).set_name("turret");
    const std::vector<Entity> entities = {turret, {}};
    const NamesView names = world.names();
    std::string text;
    append_json(text, ValueView::of(entities), &names);
    EXPECT_EQ(text, R"(["ship.turret", ""])");
}

} // namespace
} // namespace varve::test::json_test

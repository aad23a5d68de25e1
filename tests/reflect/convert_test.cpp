#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "fixture.hpp"

namespace varve::test::convert_test {
namespace {

// The result as JSON, or else the message.
std::string outcome(ValueView from, const Type& type) {
    ValueArray to(type);
    const Result<void> done = convert(from, to[0]);
    if (done) {
        return to_json(to[0]);
    }
    EXPECT_EQ(done.error().code, Errc::incompatible);
    return done.error().message;
}

template <class To, class From>
std::string as(const From& from) {
    return outcome(ValueView::of(from), Type::of<To>());
}

TEST(Convert, EveryKindSurvivesItsPortableForm) {
    const game::Everything original = game::everything();
    ValueArray portable(Type::of<game::Everything>().portable());
    portable[0].set(original);
    EXPECT_TRUE(compare(portable[0], ValueView::of(original)) == 0);
    EXPECT_EQ(ValueArray(portable)[0].as<game::Everything>(), original);
}

struct OldHero {
    std::int16_t hp = 7;
    std::string title = "sir";
    float speed = 1.5F;
    bool removed = true;
};
VARVE_REFLECT(OldHero, "OldHero", hp, title, speed, removed);

struct Hero {
    double speed = 0;
    int added = 42;
    std::int64_t health = 0;
    std::optional<std::string> title;
};
VARVE_DECLARE(Hero, "Hero") {
    type.field("speed", &Hero::speed).field("added", &Hero::added);
    type.field("health", &Hero::health, {"life", "hp"}).field("title", &Hero::title);
}

TEST(Convert, FieldsMayBeAddedRemovedReorderedWidenedAndRenamed) {
    EXPECT_EQ(as<Hero>(OldHero{}), R"({"speed": 1.5, "added": 42, "health": 7, "title": "sir"})");
}

TEST(Convert, ANumberChangesItsTypeOnlyIfItKeepsItsValue) {
    EXPECT_EQ(as<std::int8_t>(-128), "-128");
    EXPECT_EQ(as<std::int8_t>(128), "i8: i8 cannot hold the value 128.");
    EXPECT_EQ(as<std::uint64_t>(-1), "u64: u64 cannot hold the value -1.");
    EXPECT_EQ(as<std::int64_t>(std::uint64_t{1} << 63U),
              "i64: i64 cannot hold the value 9223372036854775808.");
    EXPECT_EQ(as<std::int64_t>(-0x1p63), "-9223372036854775808");
    EXPECT_EQ(as<int>(-0.0), "0");
    EXPECT_EQ(as<int>(1.5), "i32: i32 cannot hold the value 1.5.");
    EXPECT_EQ(as<int>(std::numeric_limits<double>::quiet_NaN()),
              R"(i32: i32 cannot hold the value "NaN".)");
    EXPECT_EQ(as<float>(16'777'216), "16777216");
    EXPECT_EQ(as<float>(16'777'217), "f32: f32 cannot hold the value 16777217.");
    EXPECT_EQ(as<double>(UINT64_MAX), "f64: f64 cannot hold the value 18446744073709551615.");
    EXPECT_EQ(as<float>(0.1), "f32: f32 cannot hold the value 0.1.");
    EXPECT_EQ(as<float>(1e300), "f32: f32 cannot hold the value 1e+300.");
    EXPECT_EQ(as<float>(std::numeric_limits<double>::infinity()), R"("Infinity")");
    EXPECT_EQ(as<bool>(1), "true");
    EXPECT_EQ(as<bool>(2), "bool: bool cannot hold the value 2.");
    EXPECT_EQ(as<game::Mood>(1), R"("angry")");
    EXPECT_EQ(as<int>(game::Mood::sad), "-1");
    EXPECT_EQ(as<std::string>(1), "string: the type has changed from i32 to string.");
}

TEST(Convert, ContainersChangeTheirShape) {
    using Pair = std::array<int, 2>;
    EXPECT_EQ(as<std::vector<int>>(Pair{1, 2}), "[1, 2]");
    EXPECT_EQ(as<Pair>(std::vector{1}), "[1, 0]");
    EXPECT_EQ(as<Pair>(std::vector{1, 2, 3}),
              "array<i32, 2>: array<i32, 2> cannot hold 3 elements.");
    EXPECT_EQ(as<std::vector<bool>>(Pair{0, 1}), "[false, true]");
    EXPECT_EQ(as<std::optional<std::vector<int>>>(Pair{1, 2}), "[1, 2]");
    EXPECT_EQ(as<std::vector<int>>(std::optional(std::vector{1, 2})), "[1, 2]");
    EXPECT_EQ(as<std::optional<double>>(std::optional<int>()), "null");
    EXPECT_EQ(as<int>(std::optional<int>()), "i32: i32 cannot hold the value null.");
}

TEST(Convert, AFailureGivesThePathOfTheValue) {
    const Type slot = Type::structure("Slot", {{"count", Type::of<std::uint8_t>()}});
    const Type scores = Type::map(Type::of<std::string>(), Type::of<bool>());
    game::Everything from = game::everything();
    from.slots.push_back({"sand", 300});
    EXPECT_EQ(outcome(ValueView::of(from), Type::structure("Bag", {{"slots", Type::vector(slot)}})),
              "Bag.slots[1].count: u8 cannot hold the value 300.");
    EXPECT_EQ(outcome(ValueView::of(from), Type::structure("Bag", {{"scores", scores}})),
              R"(Bag.scores["bob"]: bool cannot hold the value 2.)");
}

TEST(Convert, KeysThatBecomeOneAreAFailure) {
    const std::map<game::Mood, int> from = {{game::Mood::calm, 1}, {game::Mood::angry, 2}};
    const Type merged = Type::enumeration("M", {{"any", 0, {"calm", "angry"}}});
    EXPECT_EQ(outcome(ValueView::of(from), Type::map(merged, Type::of<int>())),
              R"(map<M, i32>["angry"]: two keys have become one.)");
}

TEST(Convert, ConstantsMatchByName) {
    const Type mood = Type::enumeration("Mood", {{"furious", 10, {"angry"}}, {"sad", 20}});
    EXPECT_EQ(outcome(ValueView::of(game::Mood::sad), mood), R"("sad")");
    EXPECT_EQ(outcome(ValueView::of(game::Mood::angry), mood), R"("furious")");
    EXPECT_EQ(outcome(ValueView::of(game::Mood{-5}), mood), "-5");
    EXPECT_EQ(outcome(ValueView::of(game::Mood::calm), mood),
              "Mood: Mood no longer has the constant calm.");
}

TEST(Convert, FlagsMatchByName) {
    const Type trait = Type::bitmask("Trait", {{"flies", 1}, {"swims", 16}}, TypeKind::u8);
    const auto of = [&](std::uint32_t bits) {
        return outcome(ValueView::of(game::Trait{bits}), trait);
    };
    EXPECT_EQ(of(0), R"("0")");
    EXPECT_EQ(of(1 + 64), R"("swims|64")");
    EXPECT_EQ(of(3), R"("flies|swims")");
    EXPECT_EQ(of(5), "Trait: Trait no longer has the constant digs.");
    EXPECT_EQ(of(256), R"(Trait: Trait cannot hold the value "256".)");
}

TEST(Convert, AValueThatHadEveryFlagDoesNotGainNewOnes) {
    const Type before = Type::bitmask("Sides", {{"all", 3}, {"a", 1}, {"b", 2}});
    const Type after = Type::bitmask("Sides", {{"all", 7}, {"a", 1}, {"b", 2}, {"c", 4}});
    const std::uint32_t both = 3;
    EXPECT_EQ(outcome({before, &both}, after), R"("a|b")");
}

struct Heat {
    int kelvin = 0;
    int level = -1;
    int upgrades = 0;
};
VARVE_DECLARE(Heat, "Heat") {
    type.version(2).field("kelvin", &Heat::kelvin).field("level", &Heat::level);
    type.upgrade(
        [](ValueView old, Heat& heat) {
            ++heat.upgrades;
            if (old.type().kind() != TypeKind::structure) {
                heat.kelvin = old.as<int>();
            } else if (old.type().version() < 2) {
                heat.kelvin += 273;
            }
        },
        {"level"});
}

ValueArray old_heat(std::uint32_t version, const Type& kelvin, const Type& level) {
    return ValueArray(
        Type::structure("Heat", {{"kelvin", kelvin}, {"level", level}}, {.version = version}));
}

TEST(Convert, TheHookRunsForAnotherVersionOnly) {
    const Type& number = Type::of<int>();
    EXPECT_EQ(old_heat(1, number, number)[0].as<Heat>().kelvin, 273);
    EXPECT_EQ(old_heat(2, number, number)[0].as<Heat>().upgrades, 0);
}

TEST(Convert, TheHookExcusesOnlyTheFieldsThatItNames) {
    const Type& number = Type::of<int>();
    const Type& text = Type::of<std::string>();
    EXPECT_EQ(outcome(old_heat(1, number, text)[0], Type::of<Heat>()),
              R"({"kelvin": 273, "level": -1})");
    EXPECT_EQ(outcome(old_heat(1, text, number)[0], Type::of<Heat>()),
              "Heat.kelvin: the type has changed from string to i32.");
}

TEST(Convert, TheHookTakesAnotherKindOfTypeAndRunsOnce) {
    const std::vector<std::optional<int>> old = {300};
    const auto heats = ValueView::of(old).as<std::vector<Heat>>();
    EXPECT_EQ(heats.at(0).kelvin, 300);
    EXPECT_EQ(heats.at(0).upgrades, 1);
}

} // namespace
} // namespace varve::test::convert_test

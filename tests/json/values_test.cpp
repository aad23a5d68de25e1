#include <bit>

#include "json/checks.hpp"

namespace varve::test {
namespace {

using testing::HasSubstr;

// The save of a resource "Box", which has a default value of the type in its field "v".
std::string box_of(const Type& type) {
    const Type box = Type::structure("Box", {{"v", type}});
    World world;
    world.set_resource(world.component(box.component()), ValueArray(box).data());
    return json_of(world);
}

std::string box_with(const Type& type, std::string_view value) {
    const std::string text = box_of(type);
    return text.substr(0, text.find(R"({"v": )")) + R"({"v": )" + std::string(value) + "}}}";
}

// What is written for the value that the text loads as.
std::string reread(const Type& type, std::string_view value) {
    World world;
    load_text(world, box_with(type, value));
    const ComponentId id = world.find_component("Box");
    const Type box = *Type::from(world.info(id).schema);
    return to_json(ValueView(box, world.try_resource(id))["v"]);
}

void expect_kept(const Type& type, std::initializer_list<std::string_view> values) {
    for (const std::string_view value : values) {
        EXPECT_EQ(reread(type, value), value);
    }
}

void expect_cause(const Type& type, std::string_view value, const std::string& cause) {
    EXPECT_THAT(failure_of(box_with(type, value)), HasSubstr("at resources.Box.v" + cause));
}

const Type& scalar(TypeKind kind) {
    return Type::scalar(kind);
}

struct Bag {
    std::vector<bool> bits{true};
    std::map<std::string, Position> places{{"default", {}}};
    std::optional<std::string> note = "default";
    std::array<Mood, 2> moods{};
    double real = 0;
};
VARVE_REFLECT(Bag, "Bag", bits, places, note, moods, real);

TEST(JsonValues, NativeContainersLoseTheirDefaultContents) {
    World world;
    const Entity id = world.spawn(Bag{{false, true, true},
                                      {{"home", {1, 2}}},
                                      std::nullopt,
                                      {Mood::angry, Mood{7}},
                                      std::bit_cast<double>(0xfff0'0000'0000'0123U)});
    expect_round_trip(world);
    World loaded;
    load_text(loaded, json_of(world));
    EXPECT_EQ(loaded.get<Bag>(id).bits, world.get<Bag>(id).bits);
    EXPECT_EQ(loaded.get<Bag>(id).places.size(), 1U);
    EXPECT_EQ(loaded.get<Bag>(id).note, std::nullopt);
}

TEST(JsonValues, IntegersAreExactToTheirEnds) {
    expect_kept(scalar(TypeKind::i8), {"-128", "127"});
    expect_kept(scalar(TypeKind::u16), {"65535"});
    expect_kept(scalar(TypeKind::i32), {"-2147483648"});
    expect_kept(scalar(TypeKind::i64), {"-9223372036854775808", "9223372036854775807"});
    expect_kept(scalar(TypeKind::u64), {"18446744073709551615"});
}

TEST(JsonValues, AnIntegerMayBeSpelledInAnyExactWay) {
    const Type& type = scalar(TypeKind::u64);
    for (const char* hundred : {"100.0", "1e2", "1E+2", "0.001e5", "1000e-1", R"("100")"}) {
        EXPECT_EQ(reread(type, hundred), "100");
    }
    EXPECT_EQ(reread(type, "-0.0e99999999999999999999"), "0");
    EXPECT_EQ(reread(type, "9007199254740993.0"), "9007199254740993");
    EXPECT_EQ(reread(type, R"("18446744073709551615")"), "18446744073709551615");
}

TEST(JsonValues, AnIntegerIsNeverRoundedOrWrapped) {
    for (const char* value : {"1.5", "1.00000000000000000000001", "1e-999", "true", R"("ten")"}) {
        expect_cause(scalar(TypeKind::i32), value, ": expected a whole number, found ");
    }
    expect_cause(scalar(TypeKind::u8), "256", ": 256 is out of range: u8 holds 0 to 255.");
    expect_cause(scalar(TypeKind::u8), "-1", ": -1 is out of range");
    expect_cause(scalar(TypeKind::i8), "-129", ": -129 is out of range: i8 holds -128 to 127.");
    expect_cause(scalar(TypeKind::u64), "18446744073709551616", ": 18446744073709551616 is out");
    expect_cause(scalar(TypeKind::i64), "1e999", ": 1e999 is out of range");
}

TEST(JsonValues, RealsKeepEveryBit) {
    expect_kept(scalar(TypeKind::f32),
                {"0.1", "-0.0", "1e-45", "3.4028235e+38", R"("NaN")", R"("-NaN")",
                 R"("NaN:7f800001")", R"("Infinity")", R"("-Infinity")"});
    expect_kept(scalar(TypeKind::f64), {"0.1", "5e-324", "1.7976931348623157e+308", R"("-NaN")",
                                        R"("NaN:fff8000000000001")"});
    EXPECT_EQ(reread(scalar(TypeKind::f64), "100000000000000000000000"), "1e+23");
    EXPECT_EQ(reread(scalar(TypeKind::f32), "-1e-60"), "-0.0");
}

TEST(JsonValues, RefusesWhatIsNoReal) {
    const Type& type = scalar(TypeKind::f32);
    expect_cause(type, "1e39", ": 1e39 is out of range for f32.");
    expect_cause(
        type, R"("nan")",
        R"(: expected a number, "NaN", "Infinity" or "-Infinity", found the string "nan".)");
    expect_cause(type, R"("NaN:3f800000")", R"(: "NaN:3f800000" does not give the bits of a NaN)");
}

TEST(JsonValues, TextKeepsEveryByte) {
    expect_kept(scalar(TypeKind::character), {R"("")", R"("a")", R"("\n")", R"("\u00e9")"});
    expect_kept(scalar(TypeKind::string), {R"("")", R"("a\u0000\"\\\n")", R"({"bytes": "ff00"})"});
    EXPECT_EQ(reread(scalar(TypeKind::string), R"("\ud83d\udc08\/")"), "\"\xf0\x9f\x90\x88/\"");
    expect_cause(scalar(TypeKind::character), R"("ab")", ": expected one character up to U+00FF");
    expect_cause(scalar(TypeKind::string), "7", ": expected a string, found 7.");
    expect_cause(scalar(TypeKind::string), R"({"bytes": "abc"})",
                 ".bytes: expected two hexadecimal");
}

TEST(JsonValues, BoolsAndIdsHaveTheirOwnForms) {
    expect_kept(scalar(TypeKind::boolean), {"true", "false"});
    expect_kept(scalar(TypeKind::entity), {R"("null")", R"("42v3")", R"("4294967295v0")"});
    EXPECT_EQ(reread(scalar(TypeKind::entity), "null"), R"("null")");
    expect_cause(scalar(TypeKind::boolean), "1", ": expected true or false, found 1.");
    expect_cause(scalar(TypeKind::entity), "42", R"(: expected an id such as "42v3", found 42.)");
    expect_cause(scalar(TypeKind::entity), R"("4294967296v1")", ": expected an id");
}

TEST(JsonValues, ConstantsGoByNameOrNumber) {
    expect_kept(Type::of<Mood>(), {R"("angry")", "-7"});
    expect_kept(Type::of<Layers>(), {R"("0")", R"("air|ground|space")", R"("air|12")"});
    EXPECT_EQ(reread(Type::of<Mood>(), "-3"), R"("angry")");
    EXPECT_EQ(reread(Type::of<Layers>(), R"("ground | air")"), R"("air|ground")");
    EXPECT_EQ(reread(Type::of<Layers>(), "3"), R"("air|ground")");
    expect_cause(Type::of<Mood>(), R"("angyr")",
                 R"(: Mood has no constant "angyr". Did you mean "angry"?)");
    expect_cause(Type::of<Mood>(), R"("sad")",
                 R"(: Mood has no constant "sad". Use "calm" or "angry".)");
    expect_cause(Type::of<Mood>(), "200", ": 200 is out of range: i8");
    expect_cause(Type::of<Mood>(), "[]",
                 ": expected a constant of Mood or a number, found an array.");
    expect_cause(Type::of<Layers>(), R"("air|Ground")",
                 R"(: Layers has no constant "Ground". Did)");
}

TEST(JsonValues, ListsAndOptionalsNest) {
    const Type& byte = scalar(TypeKind::u8);
    const Type twice = Type::optional(Type::optional(byte));
    expect_kept(twice, {"null", "[null]", "[4]"});
    expect_kept(Type::optional(scalar(TypeKind::entity)), {"null", R"("null")"});
    expect_kept(Type::vector(Type::array(byte, 2)), {"[]", "[[1, 2], [3, 4]]"});
    expect_cause(twice, "4", ": expected null, or the inner optional alone in an array, found 4.");
    expect_cause(Type::vector(Type::array(byte, 2)), "[[1, 2], [3]]",
                 "[1]: expected 2 elements, found 1.");
    expect_cause(Type::vector(byte), "{}", ": expected an array, found an object.");
}

TEST(JsonValues, MapsAreObjectsOrPairs) {
    const Type by_text = Type::map(scalar(TypeKind::string), scalar(TypeKind::u8));
    const Type by_number = Type::map(scalar(TypeKind::i8), scalar(TypeKind::u8));
    expect_kept(by_text, {"{}", R"({"a": 1, "bytes": 2})", R"([["a", 1], [{"bytes": "ff"}, 2]])"});
    EXPECT_EQ(reread(by_number, "[[2, 0], [-1, 5]]"), "[[-1, 5], [2, 0]]");
    expect_cause(by_text, R"({"a": 1, "a": 2})", R"(.a: the key "a" is repeated.)");
    expect_cause(by_number, "[[1, 0], [1.0, 0]]", "[1]: the key 1 is repeated.");
    expect_cause(by_number, "[[1]]", "[0]: expected a pair of the form [key, value]");
    expect_cause(by_number, "{}", ": expected an array of [key, value] pairs");
}

TEST(JsonValues, AStructHasEachFieldOnce) {
    const Type& type = Type::of<Position>();
    EXPECT_EQ(reread(type, R"({"y": 2, "\u0078": 1})"), R"({"x": 1, "y": 2})");
    expect_cause(type, R"({"x": 1})", R"(: the field "y" of Position is missing.)");
    expect_cause(type, R"({"x": 1, "Y": 2})",
                 R"(.Y: Position has no field "Y". Did you mean "y"?)");
    expect_cause(type, R"({"x": 1, "y": 2, "z": 3})",
                 R"(.z: Position has no field "z". Use "x" or "y".)");
    expect_cause(type, R"({"x": 1, "y": 2, "x": 3})", R"(.x: the key "x" is repeated.)");
    expect_cause(type, "[1, 2]", ": expected an object with the fields of Position");
    expect_cause(Type::of<Likes>(), "true", ": expected {}, found true.");
}

} // namespace
} // namespace varve::test

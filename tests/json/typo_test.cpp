#include "json/checks.hpp"

namespace varve::test {
namespace {

using testing::HasSubstr;

void expect_typo(std::string_view members, const std::string& message, Errc code = Errc::corrupt) {
    EXPECT_THAT(failure_of(save_with(members), code), HasSubstr(message));
}

void expect_town_typo(std::string_view from, std::string_view to, const std::string& message) {
    static const std::string town = json_of(small_town());
    EXPECT_THAT(failure_of(edited(town, from, to)), HasSubstr(message));
}

TEST(JsonTypo, GivesTheLineTheColumnThePathAndTheCause) {
    EXPECT_EQ(
        failure_of(save_with("\"entities\": [{},\r\n"
                             R"({"name": "é", "components": {"Position": {"x": null, "y": 0}}}])")),
        "cannot load the save: it is corrupt: line 2, column 48, at "
        "entities[1].components.Position.x: "
        R"(expected a number, "NaN", "Infinity" or "-Infinity", found null.)");
    expect_town_typo(R"({"points": 9})", R"({"points": 900})",
                     R"(at entities[2].components["game.Health"].points: 900 is out of range)");
}

TEST(JsonTypo, AnUnknownKeyOrWordGetsTheNearestValidOne) {
    expect_typo(R"("entites": [])",
                R"(at entites: the key "entites" is unknown. Did you mean "entities"?)");
    expect_typo(R"("entities": [{"parent": "0v1"}])",
                R"(at entities[0].parent: the key "parent" is unknown. )"
                R"(Use "id", "components", "name", "disabled" or "children".)");
    expect_town_typo(
        R"("sparse"})", R"("spares"})",
        R"(at components.Burning.storage: "spares" is not allowed here. Did you mean "sparse"?)");
    expect_town_typo("exclusive", "exclusiv", R"(Did you mean "exclusive"?)");
}

TEST(JsonTypo, AnUnknownComponentGetsTheNearestOneOfTheFile) {
    expect_town_typo(
        R"("Position": {"x": 3)", R"("Positon": {"x": 3)",
        R"(at entities[1].components.Positon: the component "Positon" is not in "components", )"
        R"(and is not one that the program knows. Did you mean "Position"?)");
    expect_town_typo(R"("game.Health": {"points")", R"("health": {"points")",
                     R"(Did you mean "game.Health"?)");
    expect_town_typo(R"("Likes": [)", R"("Like": [)", R"(at pairs.Like: the component "Like")");
    expect_town_typo(R"("Mood": "angry")", R"("Mod": "angry")",
                     R"(at resources.Mod: the component)");
    expect_town_typo(R"(["Position"])", R"(["Place"])",
                     R"(at tables[0][0]: the component "Place")");
    expect_town_typo(R"("Burning": [)", R"("Burn": [)", "at sparse_order.Burn: the component");
}

TEST(JsonTypo, NoKeyMayBeRepeated) {
    expect_typo(R"("version": 1)", R"(at version: the key "version" is repeated. Keep one.)");
    expect_typo(R"("entities": [{"name": "a", "name": "b"}])",
                R"(at entities[0].name: the key "name" is repeated)");
    expect_typo(R"("entities": [{"components": {"Likes": {}, "Likes": {}}}])",
                R"(components.Likes: the key "Likes" is repeated)");
    expect_typo(R"("components": {"Likes": {}, "Likes": {}})",
                R"(at components.Likes: the key "Likes" is repeated)");
    expect_typo(R"("types": {"A": {"kind": "struct"}, "A": {"kind": "struct"}})",
                R"(at types.A: the key "A" is repeated)");
    expect_typo(R"("resources": {"Mood": 0, "Mood": 0})",
                R"(at resources.Mood: the key "Mood" is repeated)");
    expect_typo(R"("pairs": {"Likes": [], "Likes": []})",
                R"(at pairs.Likes: the key "Likes" is repeated)");
}

TEST(JsonTypo, NoListMayRepeatAnItem) {
    expect_town_typo(R"("disabled": [)", R"("disabled": ["game.Health", )",
                     R"(disabled[1]: "game.Health" is listed twice)");
    expect_town_typo(R"(["Position"])", R"(["Position", "Position"])",
                     R"(at tables[0]: "Position" is listed twice)");
    expect_town_typo(R"("Burning": [)", R"("Burning": ["3v1", )",
                     R"(at sparse_order.Burning[1]: "3v1" is listed twice)");
    expect_typo(
        R"("components": {"Likes": {"relation": {"symmetric": true}}},
        "entities": [{"id": "0v1"}, {"id": "1v1"}],
        "pairs": {"Likes": [{"source": "0v1", "target": "1v1"}, {"source": "1v1", "target": "0v1"}]})",
        "at pairs.Likes[1]: the pair of 1v1 and 0v1 is listed twice");
}

TEST(JsonTypo, EachSectionHasItsKindOfValue) {
    for (const std::string key : {"entities", "free_ids", "tables"}) {
        expect_typo('"' + key + "\": {}", "at " + key + ": expected an array, found an object.");
    }
    for (const std::string key : {"types", "components", "pairs", "resources", "sparse_order"}) {
        expect_typo('"' + key + "\": []", "at " + key + ": expected an object, found an array.");
    }
    expect_typo(R"("entities": [null])", "at entities[0]: expected an object, found null.");
    expect_typo(R"("entities": [{"children": "1v1"}])",
                R"(children: expected an array, found the string "1v1".)");
}

TEST(JsonTypo, IdsMustBePossibleAndDistinct) {
    expect_typo(R"("entities": [{"id": "3v0"}])",
                "at entities[0].id: no entity can have the id 3v0: generations start at 1.");
    expect_typo(R"("entities": [{"id": "3000000000v1"}])", "the slot 3000000000 is out of range");
    expect_typo(R"("entities": [{"id": "3v1"}, {"id": "3v2"}])",
                R"(at entities[1].id: the slot of 3v2 is also that of entities[0]. )"
                R"(Leave out "id" to get a new one.)");
    expect_typo(
        R"("entities": [{"id": "3v2"}], "free_ids": ["3v1"])",
        "at free_ids[0]: the slot of 3v1 is also that of entities[0]. Remove this free id.");
    expect_typo(R"("free_ids": ["3v1", "3v1"])", "is also that of an earlier free id");
}

TEST(JsonTypo, ALinkMustLeadToAnEntityOfTheFile) {
    expect_typo(R"("entities": [{"id": "0v1", "children": ["1v1"]}, {}])",
                "at entities[0].children[0]: no entity has the id 1v1. If it was deleted, delete "
                "this link too.");
    expect_town_typo(R"("target": "1v1")", R"("target": "1v2")",
                     R"(at pairs.Likes[0].target: no entity has the id 1v2. Did you mean "1v1"?)");
    expect_town_typo(R"("source": "2v1")", R"("source": "4v1")",
                     "at pairs.Likes[0].source: no entity has the id 4v1");
}

TEST(JsonTypo, DetailsMustFitTheirEntity) {
    expect_typo(R"("entities": [{"id": "0v1"}, {"children": ["0v1"]}, {"children": ["0v1"]}])",
                "at entities[2].children[0]: 0v1 is already a child of entities[1].");
    expect_typo(R"("entities": [{"name": ""}])", "at entities[0].name: a name cannot be empty.");
    expect_town_typo(R"("disabled": ["game.Health"])", R"("disabled": ["game.Helth"])",
                     R"(disabled[0]: the entity has no component "game.Helth" to disable. )"
                     R"(Did you mean "game.Health"?)");
    expect_town_typo(R"(, "value": {"coins": 12})", "",
                     R"(at pairs.Owes[0]: the key "value" is missing.)");
    expect_town_typo(R"("Burning": [)", R"("Position": [)",
                     R"(at sparse_order.Position: "Position" is not sparse)");
}

TEST(JsonTypo, WhatTheWorldRefusesGetsAPathToo) {
    expect_typo(
        R"("entities": [{"id": "0v1", "children": ["1v1"]}, {"id": "1v1", "children": ["0v1"]}])",
        "at entities[1].children[0]: cannot attach entity 0v1");
    expect_typo(R"("entities": [{"name": "twin"}, {"name": "twin"}])",
                "at entities[1].name: cannot name entity 1v1");
    expect_town_typo(R"("Owes": [)",
                     R"("Owes": [{"source": "1v1", "target": "2v1", "value": {"coins": 1}},)",
                     "at pairs.Owes[1]: cannot add a pair of Owes");
}

TEST(JsonTypo, AValueThatCannotBeConvertedIsFoundWithinItsBatch) {
    expect_typo(
        R"("types": {"Owes": {"kind": "struct", "fields": [{"name": "coins", "type": "i64"}]}},
        "entities": [{"components": {"Owes": {"coins": 1}}}, {"components": {"Owes": {"coins": 1e12}}},
                     {"components": {"Owes": {"coins": 3}}}])",
        "at entities[1]: in entity 1v1, ", Errc::incompatible);
}

TEST(JsonTypo, DescriptionsOfTypesAreChecked) {
    const auto field_of = [](const std::string& type) {
        return R"("types": {"A": {"kind": "struct", "fields": [{"name": "a", "type": )" + type +
               "}]}}";
    };
    expect_typo(field_of(R"("strng")"),
                R"(at types.A.fields[0].type: the type "strng" is not in "types", )"
                R"(and is not one that the program declares. Did you mean "string"?)");
    expect_typo(field_of("4"),
                "expected the name of a type, or an object for a container, found 4.");
    expect_typo(field_of(R"({"kind": "vector", "element": "A"})"),
                R"(at types.A: the type "A" contains itself.)");
    expect_typo(field_of(R"({"kind": "array", "element": "u8"})"),
                R"(type: the key "length" is missing.)");
    expect_typo(field_of(R"({"kind": "array", "element": "u8", "length": 0})"),
                "type: an array has 1 to");
    expect_typo(field_of(R"("u8"}, {"name": "a", "type": "u8")"),
                "at types.A: A has two members named a.");
    expect_typo(R"("types": {"u8": {"kind": "struct"}})", R"(at types.u8: "u8" is built in.)");
    expect_typo(R"("types": {"A": {}})", R"(at types.A: the key "kind" is missing.)");
    expect_typo(R"("types": {"A": {"kind": "enum", "number": "f32"}})",
                R"(at types.A.number: "f32" is not allowed here.)");
    expect_typo(R"("components": {"Ghost": {}})", R"(at components.Ghost: "Ghost" has no "type")");
}

} // namespace
} // namespace varve::test

#include "json/checks.hpp"

namespace varve::test {
namespace {

void expect_town(std::string_view text) {
    World world;
    load_text(world, text);
    EXPECT_EQ(json_of(world), json_of(small_town()));
}

std::string with_each(std::string_view text, char from, std::string_view to) {
    std::string changed;
    for (const char letter : text) {
        changed += letter == from ? to : std::string_view(&letter, 1);
    }
    return changed;
}

// The text up to the section, and from the next one on.
std::string without_section(const std::string& text, const std::string& key) {
    const std::size_t start = text.find("\n  \"" + key + '"');
    return text.substr(0, start) + text.substr(text.find("\n  \"", start + 1));
}

TEST(JsonHandEdit, LineEndsSpacingAndAByteOrderMarkChangeNothing) {
    const std::string text = json_of(small_town());
    expect_town("\xef\xbb\xbf" + with_each(text, '\n', "\r\n"));
    expect_town(with_each(text, '\n', ""));
    expect_town("\n\t " + with_each(with_each(text, ',', " \t\r,\n"), ':', "\n:") + "\n\n ");
}

TEST(JsonHandEdit, ReadsUtf16InBothOrdersWithOrWithoutAMark) {
    const std::u16string marked = u"\ufeff"
                                  uR"({"format": "varve", "version": 1, "entities": [{"name": ")"
                                  u"\u00fc\u20ac\U0001F408\"}]}";
    for (const unsigned first_shift : {0U, 8U}) {
        std::string bytes;
        for (const char16_t unit : marked) {
            bytes += static_cast<char>(unit >> first_shift);
            bytes += static_cast<char>(unit >> (8 - first_shift));
        }
        for (const std::string& text : {bytes, bytes.substr(2)}) {
            World world;
            load_text(world, text);
            EXPECT_EQ(world.names().get(id_of(0)), "\xc3\xbc\xe2\x82\xac\xf0\x9f\x90\x88");
        }
        for (std::size_t size = 2; size != bytes.size(); ++size) {
            failure_of(bytes.substr(0, size), Errc::truncated);
        }
        EXPECT_THAT(failure_of(bytes.erase(bytes.size() - 10, 2)),
                    testing::HasSubstr("not valid Unicode"));
    }
}

TEST(JsonHandEdit, KeysMayComeInAnyOrder) {
    World forwards;
    load_text(forwards, R"({"format": "varve", "version": 1,
        "types": {"In": {"kind": "enum", "number": "u8", "constants": [{"name": "on", "value": 1}]},
                  "Out": {"kind": "struct",
                          "fields": [{"name": "b", "type": "In"}, {"name": "a", "type": "u8"}]}},
        "components": {"Out": {}, "Position": {"type": "Position", "storage": "stable"}},
        "entities": [{"id": "1v1", "name": "a",
                      "components": {"Out": {"b": "on", "a": 2}, "Position": {"x": 1, "y": 2}}}],
        "resources": {"Mood": "calm", "Owes": {"coins": 1}}})");
    World backwards;
    load_text(backwards, R"({"resources": {"Owes": {"coins": 1}, "Mood": "calm"},
        "entities": [{"components": {"Position": {"y": 2, "x": 1}, "Out": {"a": 2, "b": "on"}},
                      "name": "a", "id": "1v1"}],
        "components": {"Position": {"storage": "stable", "type": "Position"}, "Out": {}},
        "types": {"Out": {"fields": [{"type": "In", "name": "b"}, {"type": "u8", "name": "a"}],
                          "kind": "struct"},
                  "In": {"constants": [{"value": 1, "name": "on"}], "number": "u8", "kind": "enum"}},
        "version": 1.0, "format": "varve"})");
    EXPECT_EQ(forwards.get<Position>(id_of(1)).y, 2);
    EXPECT_EQ(state_hash(backwards), state_hash(forwards));
    EXPECT_EQ(json_of(backwards), json_of(forwards));
}

TEST(JsonHandEdit, AShortFileUsesTheProgramsTypes) {
    World world;
    world.component<Burning>({.storage = Storage::sparse});
    load_text(world, save_with(R"(
        "entities": [{"name": "new", "components": {"Burning": {"ticks": 4}, "varve.Disabled": {}}},
                     {"id": "0v1", "children": ["2v5"]}, {"id": "2v5"}],
        "pairs": {"Likes": [{"source": "2v5", "target": "0v1"}]},
        "resources": {"Position": {"x": 1, "y": 2}})"));

    EXPECT_EQ(world.names().find("new"), id_of(3));
    EXPECT_EQ(world.get<Burning>(id_of(3)).ticks, 4);
    EXPECT_TRUE(world.has<Disabled>(id_of(3)));
    EXPECT_EQ(world.hierarchy().parent(id_of(2, 5)), id_of(0));
    EXPECT_TRUE(world.relations().has<Likes>(id_of(2, 5), id_of(0)));
    EXPECT_EQ(world.resource<Position>().y, 2);
    EXPECT_EQ(world.spawn(), id_of(1));
}

TEST(JsonHandEdit, TypesAndComponentsMayBeLeftOutWhereTheProgramKnowsThem) {
    const std::string text = json_of(small_town());
    expect_town(without_section(text, "types"));
    World world = small_town();
    load_text(world, without_section(without_section(text, "types"), "components"));
    EXPECT_EQ(json_of(world), text);
}

TEST(JsonHandEdit, OrdersAndFreeIdsMayBeLeftOut) {
    const std::string text = json_of(small_town());
    World world;
    load_text(world, text.substr(0, text.find(",\n  \"free_ids\"")) + "}");
    std::vector<int> ticks;
    world.each([&ticks](const Burning& burning) { ticks.push_back(burning.ticks); });
    EXPECT_THAT(ticks, testing::ElementsAre(3, 2, 1));
    EXPECT_EQ(world.spawn(), id_of(4));
}

TEST(JsonHandEdit, TheFilesTypeIsConvertedEvenWithoutAnEntry) {
    World world;
    load_text(world, save_with(R"(
        "types": {"Position": {"kind": "struct", "fields": [{"name": "y", "type": "i8"}]}},
        "entities": [{"components": {"Position": {"y": -3}}}])"));
    EXPECT_EQ(world.get<Position>(id_of(0)).y, -3);
}

TEST(JsonHandEdit, ComponentsCanBeAddedAndRemoved) {
    std::string text = json_of(small_town());
    text = edited(text, R"("Burning": {"ticks": 2},)", R"("Mood": "calm",)");
    text = edited(text, R"("Position": {"x": 5, "y": 6},)", R"("Burning": {"ticks": 9},)");
    World world;
    load_text(world, text);

    EXPECT_TRUE(world.has<Mood>(id_of(1)));
    EXPECT_FALSE(world.has<Position>(id_of(2)));
    std::vector<int> ticks;
    world.each([&ticks](const Burning& burning) { ticks.push_back(burning.ticks); });
    EXPECT_THAT(ticks, testing::ElementsAre(1, 3, 9));
}

TEST(JsonHandEdit, EntitiesCanBeDeletedAndAdded) {
    std::string text = json_of(small_town());
    const std::size_t start = text.find(R"("id": "3v1")");
    text.replace(start, text.find("\n    }", start) - start, R"("name": "newcomer")");
    World world;
    load_text(world, text);

    EXPECT_FALSE(world.alive(id_of(3)));
    EXPECT_EQ(world.names().find("newcomer"), id_of(5));
    EXPECT_EQ(world.count<Burning>(), 2U);
}

} // namespace
} // namespace varve::test

#include "json/checks.hpp"

namespace varve::test {
namespace {

using testing::HasSubstr;

void expect_syntax(std::string_view text, const std::string& message) {
    EXPECT_THAT(failure_of(text), HasSubstr(message));
}

TEST(JsonSyntax, GivesTheLineTheColumnThePathAndTheCause) {
    EXPECT_EQ(
        failure_of("{\r\n\"entities\": [{},\n  {\"children\": [\"1v1\",]}]}"),
        "cannot load the save: it is not valid JSON: line 3, column 22, at entities[1].children: "
        "a trailing comma is not allowed. Remove it.");
}

TEST(JsonSyntax, NamesMistakesOfStructure) {
    expect_syntax(R"({"a": 1,})", "column 8: a trailing comma");
    expect_syntax("// mine\n{}", "line 1, column 1: JSON has no comments");
    expect_syntax(R"({"a": /* b */ 1})", "column 7, at a: JSON has no comments");
    expect_syntax("{a: 1}", R"(column 2: expected a key in double quotes, found "a".)");
    expect_syntax("{'a': 1}", "a string needs straight double quotes");
    expect_syntax("{\xe2\x80\x9c"
                  "a\": 1}",
                  "a string needs straight double quotes");
    expect_syntax("{\"a\":\xc2\xa0"
                  "1}",
                  "this is a no-break space");
    expect_syntax(R"({"a" = 1})", R"(at a: expected a colon, found "=".)");
    expect_syntax(R"({"a": 1 "b": 2})", "column 9: expected a comma or }, found a string.");
    expect_syntax(R"({"a": [1}})", R"(at a: expected a comma or ], found "}".)");
    expect_syntax(R"({"a": [1,, 2]})", R"(at a[1]: expected a value, found ",".)");
    expect_syntax(R"({"a": })", R"(at a: expected a value, found "}".)");
    expect_syntax("{} {}", R"(column 4: expected the end of the text, found "{".)");
    expect_syntax("{}}", "column 3: expected the end of the text");
}

TEST(JsonSyntax, NamesMistakesInWordsAndNumbers) {
    expect_syntax(R"({"a": True})", R"(at a: expected a value, found "True".)");
    expect_syntax(R"({"a": nullx})", R"(found "nullx")");
    expect_syntax(R"({"a": NaN})", R"(JSON has no NaN. Write it as the string "NaN".)");
    for (const std::string number : {"01", "+1", ".5", "1.", "1e", "0x10", "42v3", "-"}) {
        expect_syntax("{\"a\": " + number + "}", "at a: " + number + " is not a JSON number");
    }
}

TEST(JsonSyntax, NamesMistakesInStrings) {
    expect_syntax(R"({"a": "C:\games"})",
                  R"(column 10, at a: this is not an escape of JSON. Write a backslash as \\.)");
    expect_syntax(R"({"a": "\u12g4"})", "needs four hexadecimal digits");
    expect_syntax(R"({"a": "\ud83d and"})", "half of a surrogate pair");
    expect_syntax(R"({"a": "\ud83d\u0041"})", "half of a surrogate pair");
    expect_syntax(R"({"a": "\udc08"})", "half of a surrogate pair");
    expect_syntax("{\"a\": \"b,\n\"c\": 1}",
                  "line 1, column 10, at a: the string has no closing quote");
    expect_syntax("{\"a\": \"\t\"}",
                  R"(a control character in a string must be written as "\u0009")");
    expect_syntax("{\"a\": \"caf\xe9 noir\"}",
                  "column 11, at a: the text is not valid Unicode here");
    expect_syntax("{\"a\": \"\xf6\"}", "the text is not valid Unicode here");
}

TEST(JsonSyntax, TextThatEndsEarlyIsTruncated) {
    const std::string text =
        save_with(R"("a": [true, -1.5e3, null, "\n\ud83d\udc08€", {"b": {}}])");
    for (std::size_t size = 0; size != text.size(); ++size) {
        failure_of(text.substr(0, size), Errc::truncated);
    }
    EXPECT_THAT(failure_of("\xef\xbb\xbf \n", Errc::truncated),
                HasSubstr("it is truncated: it is empty."));
    EXPECT_THAT(failure_of("{\"a\":\n[1, ", Errc::truncated),
                HasSubstr("the text ends early, on line 2, column 5, at a."));
}

// The parser finds that there is a fault, and the scanner finds where. They must agree.
TEST(JsonSyntax, EveryOneByteSlipIsExplained) {
    const std::string text = R"({"a":[1.5,{"b":"\n"},[],null],"c":{}})";
    for (std::size_t at = 1; at != text.size(); ++at) {
        for (const char* slip : {"", ",", ":", "\"", "{", "}", "[", "]", "\\", "\f"}) {
            const std::string changed = std::string(text).replace(at, 1, slip);
            EXPECT_THAT(load_snapshot(std::as_bytes(std::span(changed))).error().message,
                        testing::AnyOf(HasSubstr("line 1, column "), HasSubstr("JSON without")))
                << changed;
        }
    }
}

TEST(JsonSyntax, OtherFilesAreNotVarveSaves) {
    expect_syntax("name,x,y\n",
                  "it is not a Varve save: it is neither in the binary format nor a JSON object.");
    expect_syntax("[1, 2]", "it is not a Varve save: it is JSON, but not an object.");
    for (const char* text : {"{}", R"({"format": "tiled", "version": 9})", R"({"format": [1]})"}) {
        expect_syntax(text, R"(it is not a Varve save: it is JSON without "format": "varve".)");
    }
}

TEST(JsonSyntax, ANewerVersionIsReportedBeforeAllElse) {
    EXPECT_THAT(
        failure_of(
            R"({"planets": 1, "entities": 2, "entities": 3, "version": 2, "format": "varve"})",
            Errc::newer_format),
        HasSubstr("it is in version 2 of the format, and this program reads up to version 1"));
    expect_syntax(R"({"format": "varve"})", R"(the key "version" is missing)");
    expect_syntax(R"({"format": "varve", "version": 0})", "at version: versions start at 1");
}

} // namespace
} // namespace varve::test

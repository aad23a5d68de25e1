#include <bit>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include <varve/detail/spelling.hpp>
#include <varve/detail/unicode.hpp>

namespace varve::detail::unicode_test {
namespace {

using namespace std::string_view_literals;

std::string from_utf16(std::string_view bytes, std::endian order) {
    std::string text;
    append_from_utf16(text, bytes, order);
    return text;
}

TEST(Unicode, ReadsCharactersOfEverySize) {
    EXPECT_EQ(first_character("ab").code, 0x61U);
    EXPECT_EQ(first_character("\xc2\x80").code, 0x80U);
    EXPECT_EQ(first_character("\xed\x9f\xbf").code, 0xd7ffU);
    EXPECT_EQ(first_character("\xf4\x8f\xbf\xbf").code, 0x10ffffU);
    EXPECT_EQ(count_characters("a\xc2\x80\xed\x9f\xbf\xf4\x8f\xbf\xbf"), 4U);
}

TEST(Unicode, StopsAtWhatIsOverlongCutOrNoCharacter) {
    for (const std::string bad :
         {"\x80", "\xc1\xbf", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf", "\xed\xa0\x80", "\xed\xbf\xbf",
          "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80", "\xff", "\xe2\x82", "\xe2\x82!"}) {
        EXPECT_EQ(valid_start("ok" + bad), "ok") << testing::PrintToString(bad);
    }
}

TEST(Unicode, ConvertsUtf16OfEitherOrder) {
    EXPECT_EQ(from_utf16("\0z\xd8\x3d\xde\0"sv, std::endian::big), "z\xf0\x9f\x98\x80");
    EXPECT_EQ(from_utf16("z\0\x3d\xd8\0\xde"sv, std::endian::little), "z\xf0\x9f\x98\x80");
}

TEST(Unicode, DamagedUtf16DoesNotBecomeValid) {
    for (const std::string_view bad :
         {"\0z\0"sv, "\0z\xd8\x3d"sv, "\0z\xd8\x3d\0z"sv, "\0z\xde\0"sv}) {
        const std::string text = from_utf16(bad, std::endian::big);
        EXPECT_FALSE(is_utf8(text));
        EXPECT_EQ(valid_start(text), "z");
    }
}

TEST(Spelling, CountsASwapAsOneEditAndCaseAsNone) {
    EXPECT_EQ(edit_distance("kitten", "sitting"), 3U);
    EXPECT_EQ(edit_distance("Position", "pOSITION"), 0U);
    EXPECT_EQ(edit_distance("Position", "opsition"), 1U);
    EXPECT_EQ(edit_distance("", "abc"), 3U);
}

TEST(Spelling, ComparesNamesUpToItsLimitOnly) {
    EXPECT_EQ(edit_distance(std::string(127, 'a'), std::string(128, 'a')), 1U);
    EXPECT_EQ(edit_distance(std::string(128, 'a'), std::string(129, 'a')), 129U);
}

} // namespace
} // namespace varve::detail::unicode_test

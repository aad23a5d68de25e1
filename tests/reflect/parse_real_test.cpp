#include <limits>

#include <gtest/gtest.h>

#include <varve/detail/parse_real.hpp>

namespace varve::detail {
namespace {

TEST(ParseReal, TakesTheSameTextsWithEveryStandardLibrary) {
    EXPECT_EQ(parse_real("-12.5e1"), -125.0);
    EXPECT_EQ(parse_real("5e-324"), std::numeric_limits<double>::denorm_min());
    for (const char* text : {"", " 1", "1 ", "+1", "0x10", "1e", "1e999", "1e-999", "inf", "nan"}) {
        EXPECT_EQ(parse_real(text), std::nullopt) << text;
    }
}

} // namespace
} // namespace varve::detail

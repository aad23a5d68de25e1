#include "json/checks.hpp"

namespace varve::test {
namespace {

using testing::HasSubstr;

void expect_over_budget(std::string_view members) {
    EXPECT_THAT(failure_of(save_with(members), Errc::limit_reached, {.max_bytes = 1U << 20U}),
                HasSubstr("raise max_bytes"));
}

TEST(JsonLimits, RefusesDeepNesting) {
    for (const std::string& tail : {std::string(), std::string(20'000, ']')}) {
        EXPECT_THAT(
            failure_of(save_with("\"a\": " + std::string(20'000, '[') + tail), Errc::limit_reached),
            HasSubstr("nested more than 256 deep"));
    }
}

TEST(JsonLimits, RefusesALongChainOfTypes) {
    std::string types;
    for (int at = 0; at != 200; ++at) {
        types += "\"T" + std::to_string(at) +
                 R"(": {"kind": "struct", "fields": [{"name": "a", "type": "T)" +
                 std::to_string(at + 1) + "\"}]}, ";
    }
    EXPECT_THAT(failure_of(save_with("\"types\": {" + types + R"("T200": {"kind": "struct"}})"),
                           Errc::limit_reached),
                HasSubstr("a type is nested more than 64 deep"));
}

TEST(JsonLimits, ChargesTheTextBeforeParsingIt) {
    expect_over_budget("\"a\": \"" + std::string(200'000, 'a') + '"');
}

TEST(JsonLimits, ChargesSlotsBeforeReservingThem) {
    expect_over_budget(R"("entities": [{"id": "2000000000v1"}])");
    expect_over_budget(R"("free_ids": ["2000000000v1"])");
}

TEST(JsonLimits, ChargesValuesBeforeMakingThem) {
    const std::string huge = R"({"kind": "array", "element": "u8", "length": 2e8})";
    const auto box_of = [](const std::string& type, const std::string& rest) {
        return R"("components": {"Box": {}},
            "types": {"Box": {"kind": "struct", "fields": [{"name": "v", "type": )" +
               type + "}]}}, " + rest;
    };
    expect_over_budget(box_of(huge, R"("entities": [{"components": {"Box": 0}}])"));
    expect_over_budget(box_of(huge, R"("resources": {"Box": 0})"));
    for (const std::string kind : {R"("vector")", R"("optional")", R"("map", "key": "u8")"}) {
        expect_over_budget(box_of(R"({"kind": )" + kind + R"(, "element": )" + huge + "}",
                                  R"("resources": {"Box": {"v": [0]}})"));
    }
}

TEST(JsonLimits, AMessageQuotesOnlyTheStartOfALongName) {
    EXPECT_LT(failure_of(save_with('"' + std::string(5000, 'k') + "\": 1")).size(), 600U);
}

} // namespace
} // namespace varve::test

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "town.hpp"

namespace varve::query_test {
namespace {

using testing::HasSubstr;

TEST(QueryErrors, ShowThePlaceAndANearMiss) {
    QueryDiagnostic where;
    const Result<TextQuery> query = TextQuery::compile(
        town(), "Folk,\r\n\tFears(Zoë, dgo), Wet\r\n", {.name = "pets", .diagnostic = &where});
    ASSERT_FALSE(query);
    EXPECT_EQ(query.error().code, Errc::invalid_query);
    EXPECT_EQ(query.error().message,
              "pets:2:13: no component or entity is named 'dgo'. Did you mean 'dog'?\n"
              "   Fears(Zoë, dgo), Wet\n"
              "              ^~~");
    EXPECT_EQ(std::tuple(where.line, where.column, where.offset, where.size, where.suggestion),
              std::tuple(2U, 13U, 20U, 3U, "dog"));
}

TEST(QueryErrors, SayWhatIsWrong) {
    const World world = town();
    for (const auto& [text, part] : std::initializer_list<std::pair<const char*, const char*>>{
             {"", "1:1: expected a term, but the query ends"},
             {"Spot Pace", "1:6: expected ',' or '||'"},
             {"Sopt", "Did you mean 'Spot'?"},
             {"Armour", "Did you mean 'gear.Armour'?"},
             {"(ChildOf, seat)", "Did you mean 'cart.seat'?"},
             {"(Leash.hodler, ada)", "Did you mean 'Leash.holder'?"},
             {"(Leash.length, ada)", "only a member that is an entity"},
             {"[inn] Spot", "Did you mean 'in'?"},
             {"$x = ada", "Did you mean '=='?"},
             {"(Likes)", "1:7: expected ',' and the pair's target"},
             {"(Likes, bo", "expected ')'"},
             {"(Likes, #0)", "only ChildOf"},
             {"!Spot || Pace", "takes only plain terms"},
             {"Spot(ada) || Pace", "need one source"},
             {"Folk, !{ Wet", "1:8: this '{' has no '}'"},
             {"Folk }", "this '}' has no '{'"},
             {"Folk, ?{ Wet }", "no operator but '!'"},
             {"Spot(desc)", "'desc' needs 'cascade'"},
             {"Spot(cascade), Pace(cascade)", "only one 'cascade'"},
             {"?(Likes, $x), Spot($x|cascade)", "cannot order rows"},
             {"Spot|up", "only a source can be traversed"},
             {"Spot($)", "a variable needs a name"},
             {"ada == $x", "must be a variable"},
             {"$x == $y", "no earlier term sets $y"},
             {"$x ~= ada", "a string in quotes"},
             {"$x == \"ada", "no closing quote"},
             {"and|(Likes, bo)", "the name of one entity"},
             {"Spot /* Pace", "has no '*/'"},
             {"Sp\xFF", "1:3: the query is not UTF-8"},
         }) {
        EXPECT_THAT(rows_of(world, text), HasSubstr(part)) << text;
    }
}

TEST(QueryLimits, RefuseTooMuchTextAndNameTheOption) {
    const World world = town();
    const char* const text = "Likes($a, $b), !{ Folk($a), !{ Wet($b) } }";
    EXPECT_TRUE(TextQuery::compile(
        world, text, {.max_bytes = 42, .max_terms = 5, .max_variables = 3, .max_nesting = 2}));
    for (const auto& [options, name] :
         std::initializer_list<std::pair<TextQueryOptions, const char*>>{
             {{.max_bytes = 41}, "max_bytes"},
             {{.max_terms = 4}, "max_terms"},
             {{.max_variables = 2}, "max_variables"},
             {{.max_nesting = 1}, "max_nesting"}}) {
        const Result<TextQuery> query = TextQuery::compile(world, text, options);
        ASSERT_FALSE(query) << name;
        EXPECT_EQ(query.error().code, Errc::limit_reached);
        EXPECT_THAT(query.error().message, HasSubstr(name));
    }
}

TEST(QueryLimits, StopARunaway) {
    const World world = town();
    const TextQuery query =
        TextQuery::compile(world, "*($a), *($b), *($c), *($d), *($e), *($f), *($g), *($h)").value();
    QueryDiagnostic where;
    const Result<std::size_t> rows = query.count(world, {.max_steps = 1000, .diagnostic = &where});
    ASSERT_FALSE(rows);
    EXPECT_EQ(rows.error().code, Errc::limit_reached);
    EXPECT_THAT(where.reason, HasSubstr("more than 1000 steps"));

    int asked = 0;
    const Result<std::size_t> stopped =
        query.count(world, {.keep_going = [&] { return ++asked < 3; }});
    ASSERT_FALSE(stopped);
    EXPECT_THAT(stopped.error().message, HasSubstr("was stopped"));
    EXPECT_EQ(asked, 3);
}

} // namespace
} // namespace varve::query_test

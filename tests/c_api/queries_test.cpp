#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

TEST_F(CApi, ColumnsComeInTheOrderOfTheTermsThatPassOne) {
    const VarveEntity knight = spawn(10);
    const VarveEntity peasant = spawn(20);
    const VarveEntity statue = spawn(30);
    set(knight, armour, 5);
    ok(varve_add(world, statue, frozen));

    const VarveQuery* const rows = query({{frozen, VARVE_USE_WITHOUT},
                                          {armour, VARVE_USE_OPTIONAL_READ},
                                          {health, VARVE_USE_WRITE}});
    ok(each_span(rows, [](const VarveSpan* span) {
        for (std::size_t i = 0; i < span->count; ++i) {
            ints(span, 1)[i] += ints(span, 0) != nullptr ? ints(span, 0)[i] : 1;
        }
        return VARVE_OK;
    }));
    EXPECT_EQ(get(knight, health), 15);
    EXPECT_EQ(get(peasant, health), 21);
    EXPECT_EQ(get(statue, health), 30);

    std::size_t count;
    ok(varve_query_count(rows, &count));
    EXPECT_EQ(count, 2U);
    EXPECT_EQ(visited(query({{frozen, VARVE_USE_WITH}})), Ids{statue});
    EXPECT_EQ(visited(query({{armour, VARVE_USE_ANY_OF}, {frozen, VARVE_USE_ANY_OF}})),
              (Ids{knight, statue}));
    EXPECT_EQ(visited(query({{armour, VARVE_USE_ANY_OF, 0}, {frozen, VARVE_USE_ANY_OF, 1}})),
              Ids{});
}

TEST_F(CApi, OnlyTermsThatWriteCountAsChanges) {
    const VarveEntity first = spawn(1);
    const VarveQuery* const changed = query({{health, VARVE_USE_CHANGED}});
    const VarveQuery* const added = query({{health, VARVE_USE_ADDED}});
    EXPECT_EQ(visited(changed), Ids{first});
    EXPECT_EQ(visited(added), Ids{first});

    visited(query({{health, VARVE_USE_READ}}));
    EXPECT_EQ(visited(changed), Ids{});
    visited(query({{health, VARVE_USE_OPTIONAL_WRITE}}));
    const VarveEntity second = spawn(2);
    EXPECT_EQ(visited(changed), (Ids{first, second}));
    EXPECT_EQ(visited(added), Ids{second});
}

TEST_F(CApi, ParentsComeFirstAndPassTheirValuesDown) {
    const Ids chain{spawn(100), spawn(10), spawn(1)};
    ok(varve_attach(world, chain[0], chain[1]));
    ok(varve_attach(world, chain[1], chain[2]));

    const VarveQuery* const rows =
        query({{health, VARVE_USE_WRITE}, {health, VARVE_USE_FROM_PARENT}}, true);
    ok(each_span(rows, [](const VarveSpan* span) {
        for (std::size_t i = 0; i < span->count && ints(span, 1) != nullptr; ++i) {
            ints(span, 0)[i] += ints(span, 1)[i];
        }
        return VARVE_OK;
    }));
    EXPECT_EQ(get(chain[0], health), 111);
}

TEST_F(CApi, AnIterationRefusesToMoveItsRowsButTakesCommands) {
    const VarveEntity e = spawn(1);
    ok(each_span(query({{health}}), [&](const VarveSpan* span) {
        refused(varve_destroy(world, span->entities[0]), VARVE_ERROR_ITERATING, "Commands");
        return varve_defer_destroy(commands, span->entities[0]);
    }));
    EXPECT_TRUE(alive(e));
    ok(varve_commands_apply(commands, nullptr));
    EXPECT_FALSE(alive(e));
}

} // namespace
} // namespace varve::test

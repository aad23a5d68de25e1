#include <stdexcept>
#include <string>
#include <thread>

#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

constexpr VarveStatus bad_argument = VARVE_ERROR_INVALID_ARGUMENT;

TEST_F(CApi, ANullArgumentIsNamedWithItsFunction) {
    const VarveEntity e = spawn(1);
    std::size_t count;
    VarveComponent id;
    VarveQuery* made;
    const VarveComponentDesc nameless{};
    const VarveSystemDesc idle{.name = "idle"};

    refused(varve_add(nullptr, e, frozen), bad_argument, "varve_add: `world` is NULL");
    refused(varve_world_create(nullptr, nullptr), bad_argument, "`world`");
    refused(varve_get(world, e, health, nullptr), bad_argument, "`value`");
    refused(varve_name_set(world, e, nullptr), bad_argument, "`name`");
    refused(varve_component_register(world, &nameless, &id), bad_argument, "`desc.name`");
    refused(varve_query_create(world, nullptr, &made), bad_argument, "`desc`");
    refused(varve_query_count(nullptr, &count), bad_argument, "`query`");
    refused(varve_query_each_span(query({{health}}), nullptr, nullptr), bad_argument, "`visit`");
    refused(varve_commands_apply(nullptr, nullptr), bad_argument, "`commands`");
    refused(varve_defer_spawn_init(commands, &health, 1, nullptr, nullptr, nullptr), bad_argument,
            "`initialise`");
    refused(varve_schedule_tick(nullptr, 1), bad_argument, "`schedule`");
    refused(varve_system_add(schedule, &idle), bad_argument, "`desc.run`");
    refused(varve_restore(world, nullptr), bad_argument, "`snapshot`");
    refused(varve_set(world, e, health, nullptr), VARVE_ERROR_INVALID_COMPONENT, "is null");
}

TEST_F(CApi, AnArrayMayBeNullOnlyIfItIsEmpty) {
    VarveEntity e = spawn(1);
    ok(varve_destroy_batch(world, nullptr, 0));
    refused(varve_destroy_batch(world, nullptr, 2), bad_argument, "`ids` is NULL, but its count");
    refused(varve_spawn(world, nullptr, 1, nullptr), bad_argument, "`values`");
    refused(varve_spawn_batch(world, &e, ~std::size_t{0}, nullptr, 0), bad_argument, "the count");
    EXPECT_EQ(size(), 1U);
}

TEST_F(CApi, AnUnknownConstantIsRefused) {
    const VarveComponentDesc desc{.name = "Odd", .storage = 256};
    VarveComponent id;
    refused(varve_component_register(world, &desc, &id), bad_argument, "`desc.storage` is 256");

    const VarveTerm term{health, -1};
    const VarveQueryDesc terms{&term, 1};
    VarveQuery* made;
    refused(varve_query_create(world, &terms, &made), bad_argument, "`terms.use` is -1");
}

TEST_F(CApi, ANullOrMadeUpComponentIsRefused) {
    const VarveEntity e = spawn(1);
    refused(varve_add(world, e, {}), VARVE_ERROR_INVALID_COMPONENT, "is null");
    refused(varve_add(world, e, {12345}), VARVE_ERROR_INVALID_COMPONENT, "another world");
}

TEST_F(CApi, AStaleIdLeavesTheSlotsNewEntityAlone) {
    const VarveEntity stale = spawn(1);
    ok(varve_destroy(world, stale));
    const VarveEntity heir = spawn(2);

    const int hp = 3;
    refused(varve_set(world, stale, health, &hp), VARVE_ERROR_DEAD_ENTITY, "Health");
    ok(varve_destroy(world, stale));
    ok(varve_remove(world, stale, health));
    EXPECT_FALSE(alive(stale) || alive(0) || has(stale, health));
    EXPECT_EQ(get(heir, health), 2);
}

TEST_F(CApi, AFailedCallZeroesItsResult) {
    const void* value = this;
    refused(varve_get(world, spawn(1), armour, &value), VARVE_ERROR_MISSING_COMPONENT, "Armour");
    EXPECT_EQ(value, nullptr);

    VarveEntity entity = 7;
    refused(varve_spawn(nullptr, nullptr, 0, &entity), bad_argument, "`world`");
    EXPECT_EQ(entity, 0U);
}

TEST_F(CApi, TheLastErrorIsPerThreadAndOutlastsASuccess) {
    varve_fail("mine");
    std::string before;
    std::thread([&] {
        before = varve_last_error();
        varve_fail("theirs");
    }).join();
    spawn(1);
    EXPECT_EQ(before, "");
    EXPECT_STREQ(varve_last_error(), "mine");
}

TEST_F(CApi, ALongMessageIsCutBetweenCharacters) {
    std::string message;
    while (message.size() < 3000) {
        message += "\xC3\xA9";
    }
    varve_fail(message.c_str());
    varve_fail(varve_last_error());
    EXPECT_EQ(varve_last_error(), message.substr(0, 1022));
}

TEST_F(CApi, EveryStatusHasAName) {
    for (VarveStatus status = VARVE_OK; status <= VARVE_ERROR_STILL_TARGETED; ++status) {
        EXPECT_TRUE(std::string_view(varve_status_name(status)).starts_with("VARVE_")) << status;
    }
    EXPECT_STREQ(varve_status_name(VARVE_ERROR_CYCLE), "VARVE_ERROR_CYCLE");
    EXPECT_STREQ(varve_status_name(-1), "unknown status");
}

TEST_F(CApi, ACallbacksFailureEndsTheIterationAndIsPassedOn) {
    spawn(1);
    ok(varve_add(world, spawn(2), frozen));
    const VarveQuery* const rows = query({{health}});

    int calls = 0;
    const auto give_up = [&](const VarveSpan*) {
        ++calls;
        return varve_fail("no luck");
    };
    refused(each_span(rows, give_up), VARVE_ERROR_CALLBACK, "the callback failed: no luck");
    EXPECT_EQ(calls, 1);
    ok(varve_world_shrink(world));
}

TEST_F(CApi, AnOlderMessageIsNotTakenForACallbacks) {
    spawn(1);
    varve_fail("long ago");
    refused(each_span(query({{health}}), [](const VarveSpan*) { return VARVE_ERROR_CALLBACK; }),
            VARVE_ERROR_CALLBACK, "the callback returned the status 3");
}

TEST_F(CApi, AnExceptionFromACallbackBecomesAStatus) {
    spawn(1);
    const auto raise = [](const VarveSpan*) -> VarveStatus { throw std::logic_error("from C++"); };
    refused(each_span(query({{health}}), raise), VARVE_ERROR_OTHER, "from C++");
}

} // namespace
} // namespace varve::test

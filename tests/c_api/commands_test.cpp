#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

TEST_F(CApi, EveryDeferredVerbTakesEffectAtApply) {
    const VarveEntity parent = spawn(1);
    const VarveEntity former = spawn(2);
    const int hp = 3;
    const VarveValue value{health, &hp};
    ok(varve_attach(world, former, parent));
    ok(varve_name_set(world, former, "former"));
    ok(varve_disable(world, former, health));

    VarveEntity e;
    ok(varve_defer_spawn(commands, &value, 1, &e));
    ok(varve_defer_set(commands, e, armour, &hp));
    ok(varve_defer_add(commands, e, frozen));
    ok(varve_defer_disable(commands, e, health));
    ok(varve_defer_attach(commands, e, parent));
    ok(varve_defer_name_set(commands, e, "heir"));
    ok(varve_defer_enable(commands, former, health));
    ok(varve_defer_detach(commands, former));
    ok(varve_defer_name_remove(commands, former));
    ok(varve_defer_remove(commands, parent, health));
    ok(varve_defer_add(commands, 0, frozen));
    EXPECT_FALSE(alive(e));

    std::size_t skipped;
    ok(varve_commands_apply(commands, &skipped));
    EXPECT_EQ(skipped, 1U);
    EXPECT_TRUE(get(e, health) == 3 && get(e, armour) == 3 && has(e, frozen));
    EXPECT_EQ(visited(query({{health}})), Ids{former});

    Ids children(2);
    std::size_t count;
    std::size_t lengths[2];
    ok(varve_children(world, parent, children.data(), 2, &count));
    ok(varve_name_get(world, e, nullptr, 0, &lengths[0]));
    ok(varve_name_get(world, former, nullptr, 0, &lengths[1]));
    EXPECT_EQ(children, (Ids{e, 0}));
    EXPECT_TRUE(lengths[0] == 4 && lengths[1] == 0);
}

TEST_F(CApi, AnInitialiserRunsAtApplyWithTheValuesInTheOrderGiven) {
    const auto initialise = [](VarveEntity entity, void* const* values, void* seen) -> VarveStatus {
        *static_cast<VarveEntity*>(seen) = entity;
        *static_cast<int*>(values[0]) += 1;
        *static_cast<int*>(values[1]) += 2;
        return VARVE_OK;
    };
    const VarveComponent parts[] = {armour, health};
    VarveEntity seen = 0;
    VarveEntity e;
    ok(varve_defer_spawn_init(commands, parts, 2, initialise, &seen, &e));
    EXPECT_EQ(seen, 0U);

    ok(varve_commands_apply(commands, nullptr));
    EXPECT_TRUE(seen == e && get(e, armour) == 1 && get(e, health) == 2);
}

TEST_F(CApi, AFailedInitialiserLeavesTheLaterCommandsForAnotherApply) {
    const auto initialise = [](VarveEntity, void* const*, void* reason) -> VarveStatus {
        return reason != nullptr ? varve_fail(static_cast<char*>(reason)) : VARVE_OK;
    };
    char reason[] = "no texture";
    VarveEntity ids[3];
    ok(varve_defer_spawn_init(commands, &health, 1, initialise, nullptr, &ids[0]));
    ok(varve_defer_spawn_init(commands, &health, 1, initialise, reason, &ids[1]));
    ok(varve_defer_spawn_init(commands, &health, 1, initialise, nullptr, &ids[2]));

    refused(varve_commands_apply(commands, nullptr), VARVE_ERROR_CALLBACK,
            "an initialiser failed: no texture");
    EXPECT_EQ(size(), 0U);
    ok(varve_commands_apply(commands, nullptr));
    EXPECT_EQ(visited(query({{health}})), Ids(ids, ids + 3));
}

TEST_F(CApi, DiscardedCommandsNeverHappen) {
    ok(varve_defer_spawn(commands, nullptr, 0, nullptr));
    ok(varve_commands_discard(commands));
    ok(varve_commands_apply(commands, nullptr));
    EXPECT_EQ(size(), 0U);
}

} // namespace
} // namespace varve::test

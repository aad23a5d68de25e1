#include <string>

#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

template <class F>
VarveStatus add_system(VarveSchedule* schedule, VarveSystemDesc desc, F& run) {
    desc.run = &call_user<F, const VarveSystemCall*>;
    desc.user = &run;
    return varve_system_add(schedule, &desc);
}

TEST_F(CApi, ASystemReadsOneStreamAndWritesAnother) {
    const VarveEntity guard = spawn(0);
    set(guard, armour, 0);
    spawn(3);
    spawn(4);

    auto run = [](const VarveSystemCall* call) {
        EXPECT_TRUE(call->stream_count == 2 && call->rows->count == 0 && call->commands == nullptr);
        return each_span(call->streams[1], [&](const VarveSpan* guards) {
            return each_span(call->streams[0], [&](const VarveSpan* others) {
                for (std::size_t i = 0; i < others->count; ++i) {
                    ints(guards, 0)[0] += ints(others, 0)[i];
                }
                return VARVE_OK;
            });
        });
    };
    const VarveTerm terms[] = {{health, VARVE_USE_READ}, {armour, VARVE_USE_WRITE}};
    const VarveQueryDesc streams[] = {{&terms[0], 1}, {&terms[1], 1}};
    ok(add_system(schedule, {.name = "sum", .streams = streams, .stream_count = 2}, run));
    ok(varve_schedule_tick(schedule, 1));
    EXPECT_EQ(get(guard, armour), 7);
}

TEST_F(CApi, ASystemMayUseOnlyWhatItDeclares) {
    const VarveEntity e = spawn(1);
    set(e, armour, 1);
    ok(varve_resource_set(world, health, nullptr));
    ok(varve_resource_set(world, armour, nullptr));

    int runs = 0;
    auto run = [&](const VarveSystemCall* call) {
        const void* read;
        void* written;
        constexpr VarveStatus undeclared = VARVE_ERROR_UNDECLARED_ACCESS;
        ok(varve_get(call->world, e, health, &read));
        refused(varve_get_mut(call->world, e, health, &written), undeclared, "VarveSystemDesc");
        ok(varve_get_mut(call->world, e, armour, &written));
        ok(varve_resource_get_mut(call->world, health, &written));
        ok(varve_resource_get(call->world, armour, &read));
        refused(varve_resource_get_mut(call->world, armour, &written), undeclared, "Armour");
        refused(varve_destroy(call->world, e), undeclared, "side by side");
        refused(varve_defer_destroy(call->commands, e), VARVE_ERROR_INVALID_ARGUMENT, "sets");
        ++runs;
        return VARVE_OK;
    };
    const VarveAccess accesses[] = {{health, VARVE_ACCESS_READ},
                                    {armour, VARVE_ACCESS_WRITE},
                                    {health, VARVE_ACCESS_WRITE_RESOURCE},
                                    {armour, VARVE_ACCESS_READ_RESOURCE}};
    ok(add_system(schedule, {.name = "try", .accesses = accesses, .access_count = 4}, run));
    ok(varve_schedule_tick(schedule, 1));
    EXPECT_EQ(runs, 1);
}

TEST_F(CApi, SystemsGoByPhaseThenByConstraintsAndCanBeSwitchedOff) {
    std::string log;
    const auto noting = [&log](char letter) {
        return [&log, letter](const VarveSystemCall*) {
            log += letter;
            return VARVE_OK;
        };
    };
    auto a = noting('a');
    auto b = noting('b');
    auto c = noting('c');
    auto d = noting('d');
    ok(add_system(schedule, {.name = "d", .phase = "render"}, d));
    ok(add_system(schedule, {.name = "c", .after = "b"}, c));
    ok(add_system(schedule, {.name = "b"}, b));
    ok(add_system(schedule, {.name = "a", .before = "b"}, a));
    ok(varve_schedule_tick(schedule, 1));
    ok(varve_system_disable(schedule, "a"));
    ok(varve_system_remove(schedule, "d"));
    ok(varve_schedule_tick(schedule, 1));
    ok(varve_system_enable(schedule, "a"));
    ok(varve_schedule_tick(schedule, 1));
    EXPECT_EQ(log, "abcdbcabc");
}

TEST_F(CApi, AFixedSystemTakesWholeStepsAndSeesTheClock) {
    int steps = 0;
    VarveSystemCall last{};
    auto run = [&](const VarveSystemCall* call) {
        last = *call;
        ++steps;
        return VARVE_OK;
    };
    ok(add_system(schedule, {.name = "step", .fixed_step = 0.25}, run));
    ok(varve_schedule_tick(schedule, 0.125F));
    ok(varve_schedule_tick(schedule, 0.5F));
    EXPECT_EQ(steps, 2);
    EXPECT_TRUE(last.dt == 0.25F && last.alpha == 0.5F && last.elapsed == 0.625 && last.tick == 1);
}

TEST_F(CApi, AFlushShowsASystemsSpawnsToTheNext) {
    VarveEntity e = 0;
    auto make = [&](const VarveSystemCall* call) {
        refused(varve_commands_apply(call->commands, nullptr), VARVE_ERROR_INVALID_ARGUMENT,
                "belongs to a system");
        refused(varve_commands_destroy(call->commands), VARVE_ERROR_INVALID_ARGUMENT,
                "belongs to a system");
        return varve_defer_spawn(call->commands, nullptr, 0, &e);
    };
    auto freeze = [&](const VarveSystemCall* call) { return varve_add(call->world, e, frozen); };
    ok(add_system(schedule, {.name = "make", .commands = true, .flush = true}, make));
    ok(add_system(schedule, {.name = "freeze", .exclusive = true}, freeze));
    ok(varve_schedule_tick(schedule, 1));
    EXPECT_TRUE(has(e, frozen));
}

TEST_F(CApi, ASystemsRowsCanBeTheChangedOnes) {
    const Ids ids{spawn(1), spawn(2)};
    Ids seen;
    auto run = [&](const VarveSystemCall* call) {
        seen.insert(seen.end(), call->rows->entities, call->rows->entities + call->rows->count);
        return VARVE_OK;
    };
    const VarveTerm term{health, VARVE_USE_CHANGED};
    ok(add_system(schedule, {.name = "watch", .rows = {&term, 1}}, run));
    ok(varve_schedule_tick(schedule, 1));
    set(ids[1], health, 3);
    ok(varve_schedule_tick(schedule, 1));
    EXPECT_EQ(seen, (Ids{ids[0], ids[1], ids[1]}));
}

TEST_F(CApi, ASystemThatCannotWorkIsNotAdded) {
    auto run = [](const VarveSystemCall*) { return varve_fail("it ran"); };
    const VarveTerm terms[] = {{health, VARVE_USE_CHANGED}, {health, VARVE_USE_WRITE}};
    const VarveQueryDesc changed{&terms[0], 1};
    const VarveQueryDesc written{&terms[1], 1};
    constexpr VarveStatus invalid = VARVE_ERROR_INVALID_SYSTEM;

    refused(add_system(schedule, {.name = "a", .phase = "lunch"}, run), invalid, "lunch");
    refused(add_system(schedule, {.name = "a", .fixed_step = -1}, run), invalid, "seconds");
    refused(add_system(schedule, {.name = "a", .streams = &changed, .stream_count = 1}, run),
            invalid, "Put that term in `rows`");
    const VarveSystemDesc racing{
        .name = "a", .rows = written, .streams = &written, .stream_count = 1, .parallel = true};
    refused(add_system(schedule, racing, run), invalid, "cannot be parallel");
    ok(varve_schedule_tick(schedule, 1));

    ok(add_system(schedule, {.name = "a"}, run));
    refused(add_system(schedule, {.name = "a"}, run), VARVE_ERROR_DUPLICATE_NAME, "\"a\"");
    refused(varve_schedule_tick(schedule, 1), VARVE_ERROR_CALLBACK, "\"a\" failed: it ran");
}

TEST_F(CApi, ThreadsChangeNeitherTheStateNorTheError) {
    Ids ids(10'000);
    const VarveValue value{health};
    ok(varve_spawn_batch(world, ids.data(), ids.size(), &value, 1));
    VarveSnapshot* start;
    ok(varve_snapshot_create(world, &start));

    auto run = [&](const VarveSystemCall* call) {
        for (std::size_t i = 0; i < call->rows->count; ++i) {
            const VarveEntity e = call->rows->entities[i];
            if (++ints(call->rows, 0)[i] == 4 && e == ids.back()) {
                return varve_defer_add(call->commands, e, {});
            }
            if (e % 1000 == 0) {
                ok(varve_defer_spawn(call->commands, nullptr, 0, nullptr));
            }
        }
        return VarveStatus{VARVE_OK};
    };
    const VarveTerm term{health, VARVE_USE_WRITE};
    const auto play = [&](std::uint32_t threads) {
        const VarveScheduleOptions options{.threads = threads, .name = "game"};
        VarveSchedule* game;
        ok(varve_restore(world, start));
        ok(varve_schedule_create(world, &options, &game));
        ok(add_system(game, {.name = "age", .rows = {&term, 1}, .commands = true, .parallel = true},
                      run));
        for (int tick = 0; tick < 3; ++tick) {
            ok(varve_schedule_tick(game, 1));
        }
        EXPECT_EQ(size(), 10'030U);
        const std::uint64_t state = hash();
        refused(varve_schedule_tick(game, 1), VARVE_ERROR_INVALID_COMPONENT,
                "the system \"age\" failed: varve_defer_add: the component id is null");
        ok(varve_schedule_destroy(game));
        return state;
    };
    EXPECT_EQ(play(1), play(4));
    ok(varve_snapshot_destroy(start));
}

} // namespace
} // namespace varve::test

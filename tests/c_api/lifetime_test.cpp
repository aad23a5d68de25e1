#include "c_api/fixture.hpp"

namespace varve::test {
namespace {

VarveStatus do_nothing(const VarveSystemCall* /*call*/, void* /*user*/) {
    return VARVE_OK;
}

TEST_F(CApi, HandlesThatOutliveTheirWorldSaySoAndAreSafeToDestroy) {
    const VarveQuery* const rows = query({{health}});
    const VarveTerm term{health};
    const VarveQueryDesc stream{&term, 1};
    VarveSystemDesc system{.name = "a", .run = do_nothing, .streams = &stream, .stream_count = 1};
    ok(varve_system_add(schedule, &system));
    ok(varve_defer_spawn(commands, nullptr, 0, nullptr));
    destroy_world();

    std::size_t count;
    system.name = "b";
    refused(varve_query_count(rows, &count), VARVE_ERROR_DETACHED, "world");
    refused(varve_commands_apply(commands, nullptr), VARVE_ERROR_DETACHED, "world");
    refused(varve_schedule_tick(schedule, 1), VARVE_ERROR_DETACHED, "world");
    refused(varve_system_add(schedule, &system), VARVE_ERROR_DETACHED, "world");
    EXPECT_GT(heap.held, 0U);
}

TEST_F(CApi, ACallbackCannotDestroyWhatIsRunningIt) {
    spawn(1);
    VarveQuery* const rows = query({{health}});
    refused(each_span(rows, [&](const VarveSpan*) { return varve_world_destroy(world); }),
            VARVE_ERROR_REENTERED, "cannot destroy `world`");
    refused(each_span(rows, [&](const VarveSpan*) { return varve_query_destroy(rows); }),
            VARVE_ERROR_REENTERED, "cannot destroy `query`");

    const auto drop_buffer = [](VarveEntity, void* const*, void* buffer) {
        return varve_commands_destroy(static_cast<VarveCommands*>(buffer));
    };
    ok(varve_defer_spawn_init(commands, &health, 1, drop_buffer, commands, nullptr));
    refused(varve_commands_apply(commands, nullptr), VARVE_ERROR_REENTERED, "destroy `commands`");

    const auto drop_schedule = [](const VarveSystemCall*, void* own) {
        return varve_schedule_destroy(static_cast<VarveSchedule*>(own));
    };
    const VarveSystemDesc system{.name = "quit", .run = drop_schedule, .user = schedule};
    ok(varve_system_add(schedule, &system));
    refused(varve_schedule_tick(schedule, 1), VARVE_ERROR_REENTERED, "destroy `schedule`");
}

TEST_F(CApi, AnAllocatorMustBeWholeAndMustAlign) {
    Heap other;
    VarveWorldOptions options = other.options();
    VarveWorld* made;
    options.allocator.deallocate = nullptr;
    refused(varve_world_create(&options, &made), VARVE_ERROR_INVALID_ARGUMENT, "deallocate");

    alignas(64) char block[1024];
    options.allocator = {[](std::size_t, std::size_t, void* odd) { return odd; },
                         [](void*, std::size_t, std::size_t, void*) {}, block + 1};
    refused(varve_world_create(&options, &made), VARVE_ERROR_INVALID_ARGUMENT, "alignment");
}

// Stops at the first failure, and destroys what it made.
VarveStatus use_everything(const VarveWorldOptions& options) {
    VarveWorld* world = nullptr;
    VarveQuery* query = nullptr;
    VarveCommands* commands = nullptr;
    VarveSchedule* schedule = nullptr;
    VarveSnapshot* snapshot = nullptr;
    VarveTerm term{};
    const VarveComponentDesc type{.name = "Health", .size = sizeof(int)};
    const VarveQueryDesc rows{&term, 1};
    const VarveSystemDesc system{
        .name = "a", .run = do_nothing, .streams = &rows, .stream_count = 1, .commands = true};
    const auto leave = [](VarveEntity, void* const*, void*) -> VarveStatus { return VARVE_OK; };

    VarveStatus status = VARVE_OK;
    const auto then = [&status](VarveStatus next) { return (status = next) == VARVE_OK; };
    static_cast<void>(
        then(varve_world_create(&options, &world)) &&
        then(varve_component_register(world, &type, &term.component)) &&
        then(varve_query_create(world, &rows, &query)) &&
        then(varve_commands_create(world, &commands)) &&
        then(varve_defer_spawn_init(commands, &term.component, 1, leave, nullptr, nullptr)) &&
        then(varve_commands_apply(commands, nullptr)) &&
        then(varve_schedule_create(world, nullptr, &schedule)) &&
        then(varve_system_add(schedule, &system)) && then(varve_schedule_tick(schedule, 1)) &&
        then(varve_snapshot_create(world, &snapshot)) && then(varve_restore(world, snapshot)));

    ok(varve_world_destroy(world));
    ok(varve_query_destroy(query));
    ok(varve_commands_destroy(commands));
    ok(varve_schedule_destroy(schedule));
    ok(varve_snapshot_destroy(snapshot));
    return status;
}

TEST_F(CApi, RunningOutOfMemoryAnywhereIsAStatusAndLeaksNothing) {
    std::size_t allowed = 0;
    for (VarveStatus status = VARVE_ERROR_OUT_OF_MEMORY; status != VARVE_OK; ++allowed) {
        ASSERT_EQ(status, VARVE_ERROR_OUT_OF_MEMORY) << varve_last_error();
        Heap scarce{.allocations_left = allowed};
        status = use_everything(scarce.options());
        ASSERT_EQ(scarce.held, 0U) << "with " << allowed << " allocations";
    }
    EXPECT_GT(allowed, 20U);
}

} // namespace
} // namespace varve::test

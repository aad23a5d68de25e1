// What only a C compiler can show: the header stands alone in strict C99, `{0}` and compound
// literals work, and a failure passes through frames of C.
#include <varve/varve.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, __LINE__)

static void check(bool holds, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d failed. The last error: %s\n", __FILE__, line, varve_last_error());
        exit(EXIT_FAILURE);
    }
}

typedef struct Heat {
    float degrees;
} Heat;

VARVE_VECTORISED static VarveStatus halve(const VarveSpan* span, void* user) {
    Heat* const heats = span->columns[0];
    (void)user;
    for (size_t i = 0; i < span->count; ++i) {
        heats[i].degrees /= 2;
    }
    return VARVE_OK;
}

static VarveStatus destroy_first(const VarveSpan* span, void* world) {
    return varve_destroy(world, span->entities[0]);
}

static VarveStatus cool(const VarveSystemCall* call, void* user) {
    (void)user;
    return varve_query_each_span(call->streams[0], call->tick == 0 ? halve : destroy_first,
                                 call->world);
}

int main(void) {
    const VarveWorldOptions world_options = {0};
    const VarveScheduleOptions schedule_options = {0};
    VarveWorld* world;
    VarveSchedule* schedule;
    VarveComponent heat;
    CHECK(varve_world_create(&world_options, &world) == VARVE_OK);
    CHECK(varve_schedule_create(world, &schedule_options, &schedule) == VARVE_OK);
    static const VarveField degrees = {VARVE_FIELD(Heat, degrees), .kind = VARVE_KIND_F32};
    const VarveComponentDesc type = {
        .name = "Heat", .size = sizeof(Heat), .fields = &degrees, .field_count = 1};
    CHECK(varve_component_register(world, &type, &heat) == VARVE_OK);

    VarveEntity ids[100];
    CHECK(varve_spawn_batch(world, ids, 100, &(VarveValue){heat, &(Heat){8}}, 1) == VARVE_OK);

    VarveSystemDesc system = {0};
    system.name = "cool";
    system.run = cool;
    system.streams = &(VarveQueryDesc){
        .terms = &(VarveTerm){.component = heat, .use = VARVE_USE_WRITE}, .term_count = 1};
    system.stream_count = 1;
    system.exclusive = true;
    CHECK(varve_system_add(schedule, &system) == VARVE_OK);

    const void* value;
    CHECK(varve_schedule_tick(schedule, 1) == VARVE_OK);
    CHECK(varve_get(world, ids[99], heat, &value) == VARVE_OK &&
          ((const Heat*)value)->degrees == 4);

    CHECK(varve_schedule_tick(schedule, 1) == VARVE_ERROR_ITERATING);
    CHECK(strstr(varve_last_error(), "the system \"cool\" failed") != NULL);
    CHECK(strstr(varve_last_error(), "varve_destroy: cannot destroy") != NULL);

    CHECK(varve_world_destroy(world) == VARVE_OK);
    CHECK(varve_schedule_destroy(schedule) == VARVE_OK);
    return EXIT_SUCCESS;
}

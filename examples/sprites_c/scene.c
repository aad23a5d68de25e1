#include "scene.h"

#define TRY(call)                          \
    do {                                   \
        const VarveStatus status = (call); \
        if (status != VARVE_OK) {          \
            return status;                 \
        }                                  \
    } while (0)

enum { frames = 4 };

typedef struct Image {
    unsigned width, height;
} Image;

typedef struct Dirty {
    uint8_t is_set;
} Dirty;

typedef struct Transform {
    float x, y, rotation, scale;
} Transform;

typedef struct Render {
    const Image* image;
} Render;

static const Image images[] = {{16, 16}, {32, 16}, {24, 48}, {64, 64}};

typedef struct Scene {
    VarveWorld* world;
    VarveCommands* arrivals;
    VarveSchedule* schedule;
    VarveComponent dirty, transform, render;
    uint32_t dice;
} Scene;

static unsigned roll(Scene* scene, unsigned sides) {
    scene->dice = scene->dice * 1664525u + 1013904223u;
    return (scene->dice >> 16) % sides;
}

static VarveStatus place_sprite(VarveEntity entity, void* const* values, void* user) {
    Scene* const scene = user;
    Dirty* const dirty = values[0];
    Transform* const transform = values[1];
    Render* const render = values[2];
    (void)entity;

    dirty->is_set = 1;
    transform->x = (float)roll(scene, 1920);
    transform->y = (float)roll(scene, 1080);
    transform->rotation = (float)roll(scene, 360);
    transform->scale = (float)(1 + roll(scene, 4));
    render->image = &images[roll(scene, sizeof images / sizeof images[0])];
    return VARVE_OK;
}

static VarveStatus upload(const VarveSpan* span, void* user) {
    Screen* const screen = user;
    Dirty* const dirty = span->columns[0];
    const Transform* const transforms = span->columns[1];
    for (size_t i = 0; i < span->count; ++i) {
        if (dirty[i].is_set) {
            const Transform t = transforms[i];
            screen->upload_sum += span->entities[i] * (uint64_t)(t.x + t.y + t.rotation * t.scale);
            ++screen->uploads;
            dirty[i].is_set = 0;
        }
    }
    return VARVE_OK;
}

static VarveStatus draw_column(const Render* renders, size_t count, Screen* screen) {
    for (size_t i = 0; i < count; ++i) {
        if (renders[i].image == NULL) {
            return varve_fail("a sprite has no image.");
        }
        screen->pixels += renders[i].image->width * renders[i].image->height;
    }
    screen->draws += count;
    return VARVE_OK;
}

static VarveStatus draw(const VarveSpan* span, void* user) {
    return draw_column(span->columns[0], span->count, user);
}

static VarveStatus upload_and_draw(const VarveSpan* span, void* user) {
    TRY(upload(span, user));
    return draw_column(span->columns[2], span->count, user);
}

static VarveStatus render_frame(const VarveSystemCall* call, void* screen) {
    if (call->stream_count == 1) {
        return varve_query_each_span(call->streams[0], upload_and_draw, screen);
    }
    TRY(varve_query_each_span(call->streams[0], upload, screen));
    return varve_query_each_span(call->streams[1], draw, screen);
}

static VarveStatus add_components(Scene* scene, const Layout* layout) {
    const VarveComponentDesc dirty = {
        .name = "Dirty", .size = sizeof(Dirty), .storage = layout->placement};
    const VarveComponentDesc transform = {
        .name = "Transform", .size = sizeof(Transform), .storage = layout->placement};
    const VarveComponentDesc render = {
        .name = "Render", .size = sizeof(Render), .storage = layout->render};
    TRY(varve_component_register(scene->world, &dirty, &scene->dirty));
    TRY(varve_component_register(scene->world, &transform, &scene->transform));
    return varve_component_register(scene->world, &render, &scene->render);
}

static VarveStatus add_renderer(Scene* scene, const Layout* layout, Screen* screen) {
    const VarveTerm terms[] = {{.component = scene->dirty, .use = VARVE_USE_WRITE},
                               {.component = scene->transform, .use = VARVE_USE_READ},
                               {.component = scene->render, .use = VARVE_USE_READ}};
    const VarveQueryDesc together[] = {{.terms = terms, .term_count = 3}};
    const VarveQueryDesc apart[] = {{.terms = terms, .term_count = 2},
                                    {.terms = terms + 2, .term_count = 1}};
    const VarveSystemDesc renderer = {.name = "render",
                                      .run = render_frame,
                                      .user = screen,
                                      .streams = layout->streams == 1 ? together : apart,
                                      .stream_count = layout->streams};
    return varve_system_add(scene->schedule, &renderer);
}

static VarveStatus run(Scene* scene, const Layout* layout, size_t sprites, Screen* screen) {
    TRY(varve_commands_create(scene->world, &scene->arrivals));
    TRY(varve_schedule_create(scene->world, NULL, &scene->schedule));
    TRY(add_components(scene, layout));
    TRY(add_renderer(scene, layout, screen));

    // Each has its id now, but comes alive only at the start of the next frame.
    const VarveComponent parts[] = {scene->dirty, scene->transform, scene->render};
    for (size_t i = 0; i < sprites; ++i) {
        TRY(varve_defer_spawn_init(scene->arrivals, parts, 3, place_sprite, scene, NULL));
    }

    for (int frame = 0; frame < frames; ++frame) {
        TRY(varve_commands_apply(scene->arrivals, NULL));
        TRY(varve_schedule_tick(scene->schedule, 1.0f / 60));
    }
    return VARVE_OK;
}

VarveStatus play_scene(const Layout* layout, size_t sprites, VarveAllocator allocator,
                       Screen* screen) {
    const VarveWorldOptions options = {.allocator = allocator};
    Scene scene = {.dice = 1};
    TRY(varve_world_create(&options, &scene.world));
    const VarveStatus outcome = run(&scene, layout, sprites, screen);
    varve_schedule_destroy(scene.schedule);
    varve_commands_destroy(scene.arrivals);
    varve_world_destroy(scene.world);
    return outcome;
}

// The callbacks of varve_c.cpp, compiled as C. They repeat the work of harness/kernels.hpp.
#include <varve/varve.h>

typedef struct Vector {
    float x, y, z;
} Vector;

typedef struct Transform {
    float x, y, rotation, scale;
} Transform;

static inline VarveStatus advance(const VarveSpan* span) {
    const float dt = 1.0f / 64;
    Vector* const p = span->columns[0];
    const Vector* const v = span->columns[1];
    for (size_t i = 0; i < span->count; ++i) {
        p[i].x += v[i].x * dt;
        p[i].y += v[i].y * dt;
        p[i].z += v[i].z * dt;
    }
    return VARVE_OK;
}

static inline VarveStatus draw(const VarveSpan* span, uint64_t* total) {
    const size_t count = span->count;
    uint8_t* const dirty = span->columns[0];
    const Transform* const transforms = span->columns[1];
    void* const* const sprites = span->columns[2];
    uint64_t work = 0;
    for (size_t i = 0; i < count; ++i) {
        work += (uintptr_t)sprites[i];
        if (dirty[i]) {
            dirty[i] = 0;
            work += (uint64_t)(transforms[i].x + transforms[i].y);
        }
    }
    *total += work;
    return VARVE_OK;
}

static VarveStatus advance_plainly(const VarveSpan* span, void* user) {
    (void)user;
    return advance(span);
}

VARVE_VECTORISED static VarveStatus advance_vectorised(const VarveSpan* span, void* user) {
    (void)user;
    return advance(span);
}

static VarveStatus draw_plainly(const VarveSpan* span, void* total) {
    return draw(span, total);
}

VARVE_VECTORISED static VarveStatus draw_vectorised(const VarveSpan* span, void* total) {
    return draw(span, total);
}

VarveStatus c_advance(const VarveQuery* movers, bool vectorised) {
    return varve_query_each_span(movers, vectorised ? advance_vectorised : advance_plainly, NULL);
}

VarveStatus c_draw(const VarveQuery* sprites, bool vectorised, uint64_t* total) {
    return varve_query_each_span(sprites, vectorised ? draw_vectorised : draw_plainly, total);
}

// The work done on each entity, shared so that libraries differ only in how they reach it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/components.hpp"

namespace bench {

// Inputs are small integers and dt is a power of two, so no result is rounded.
inline constexpr float dt = 1.0f / 64;

inline void advance(Position& p, const Velocity& v) {
    p.x += v.x * dt;
    p.y += v.y * dt;
    p.z += v.z * dt;
}

inline void advance(Position* p, const Velocity* v, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        advance(p[i], v[i]);
    }
}

inline std::uint64_t draw(Dirty& dirty, const Transform& transform, const Render& render) {
    std::uint64_t work = reinterpret_cast<std::uintptr_t>(render.sprite);
    if (dirty.flag) {
        dirty.flag = 0;
        work += static_cast<std::uint64_t>(transform.x + transform.y);
    }
    return work;
}

inline std::uint64_t draw(Dirty* dirty, const Transform* transform, const Render* render,
                          std::size_t count) {
    std::uint64_t work = 0;
    for (std::size_t i = 0; i < count; ++i) {
        work += draw(dirty[i], transform[i], render[i]);
    }
    return work;
}

inline Global compose(const Global& parent, const Local& local) {
    return {parent.x + local.x, parent.y + local.y, parent.z + local.z};
}

} // namespace bench

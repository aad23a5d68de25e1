// A renderer's frame at many sizes: upload the transforms that are dirty, then draw every sprite.
//
// Needs spawn_sprite(Dirty, Transform, Render) and two ways to run a frame: draw_all(), the sum of
// draw() in one pass, and upload_then_draw(), the sums of upload() and submit() in a pass each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "harness/checksum.hpp"
#include "harness/clock.hpp"
#include "harness/inputs.hpp"
#include "harness/memory.hpp"
#include "harness/suite.hpp"

namespace bench {

// These two are the halves of draw().
inline std::uint64_t upload(Dirty& dirty, const Transform& transform) {
    return draw(dirty, transform, Render{nullptr});
}

inline std::uint64_t submit(const Render& render) {
    return reinterpret_cast<std::uintptr_t>(render.sprite);
}

enum class Frame { one_query, two_queries };

template <Frame F, class W>
std::uint64_t run_frame(W& world) {
    if constexpr (F == Frame::one_query) {
        return world.draw_all();
    } else {
        return world.upload_then_draw();
    }
}

// Sprites are born dirty. The first frame cleans them, and is run here.
template <Frame F, class W>
std::uint64_t set_scene(W& world, std::uint32_t count) {
    if constexpr (requires { world.reserve(count); }) {
        world.reserve(count);
    }
    for (std::uint32_t i = 0; i < count; ++i) {
        const Position p = position_of(i);
        void* const sprite = reinterpret_cast<void*>(std::uintptr_t(i) * 8);
        world.spawn_sprite(Dirty{1}, Transform{p.x, p.y, 0, 1}, Render{sprite});
    }
    return run_frame<F>(world);
}

template <class W, Frame F>
Result scene_time(std::uint32_t count) {
    // Small scenes run many frames a sample, to stay well above the cost of reading the clock.
    const std::uint32_t frames = std::max(1U, million / 2 / count);
    W world;
    const std::uint64_t first = set_scene<F>(world, count);
    std::uint64_t sum = 0;
    const double ns = best_ns(16, [&] {
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            clobber(world);
            sum += run_frame<F>(world);
        }
    });
    return {ns / frames / count, chain(first, sum)};
}

template <class W, Frame F>
Result scene_memory(std::uint32_t count) {
    const double before = resident_bytes();
    W world;
    const std::uint64_t first = set_scene<F>(world, count);
    return {(resident_bytes() - before) / count, first};
}

// Rows are named scene:<time or memory>:<queries>:<entities>.
template <class W, Frame F>
void run_scene_sizes(Suite& suite, const char* library) {
    for (const std::uint32_t count : {5'000U, 10'000U, 20'000U, 50'000U, 100'000U, 200'000U,
                                      500'000U, million, 3 * million / 2, 2 * million}) {
        const std::string shape = (F == Frame::one_query ? "1:" : "2:") + std::to_string(count);
        suite.run(library, ("scene:time:" + shape).c_str(), "ns",
                  [=] { return scene_time<W, F>(count); });
        suite.run(library, ("scene:memory:" + shape).c_str(), "bytes",
                  [=] { return scene_memory<W, F>(count); });
    }
}

template <class W>
void run_scene(Suite& suite, const char* library) {
    run_scene_sizes<W, Frame::one_query>(suite, library);
    run_scene_sizes<W, Frame::two_queries>(suite, library);
}

} // namespace bench

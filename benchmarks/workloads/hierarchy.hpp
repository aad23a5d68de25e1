// Trees of entities, and prefabs.
#pragma once

#include <cstdint>

#include "harness/clock.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

inline constexpr std::uint32_t trees = 1'000, fan_out = 3, tree_size = 121;
inline constexpr std::uint32_t forest_size = trees * tree_size;

template <class W>
std::uint64_t global_checksum(W& world) {
    std::uint64_t sum = 0;
    world.each_global([&](const Global& g) { sum += hash_fields(g.x, g.y, g.z); });
    return sum;
}

enum class TreePhase { build, propagate, destroy };

// Needs add_root(Local), add_child(Id parent, Local), finish_build(), propagate(),
// destroy_trees(const Ids& roots) and each_global(f).
template <class W, TreePhase Phase>
Result hierarchy() {
    W world;
    Ids<W> roots(trees), nodes(tree_size);

    double ns = time_ns([&] {
        for (std::uint32_t tree = 0, i = 0; tree < trees; ++tree) {
            roots[tree] = nodes[0] = world.add_root(local_of(i++));
            for (std::uint32_t k = 1; k < tree_size; ++k) {
                nodes[k] = world.add_child(nodes[(k - 1) / fan_out], local_of(i++));
            }
        }
        world.finish_build();
    });

    // Taken after exactly one pass, so it is wrong unless parents came first.
    world.propagate();
    std::uint64_t sum = global_checksum(world);

    if constexpr (Phase == TreePhase::propagate) {
        ns = best_ns(10, [&] {
            world.propagate();
            clobber(world);
        });
    } else if constexpr (Phase == TreePhase::destroy) {
        ns = time_ns([&] { world.destroy_trees(roots); });
        sum = chain(sum, global_checksum(world));
    }
    return {ns / forest_size, sum};
}

// Needs define_prefab(const Bodies&), whose first body is the root and the rest
// its children, and instantiate(count).
template <class W>
Result prefab_instantiate() {
    constexpr std::uint32_t count = 10'000;
    W world;
    world.define_prefab(Bodies(5));
    const double ns = time_ns([&] { world.instantiate(count); });
    return {ns / count, body_checksum(world)};
}

template <class W>
void run_hierarchy(Suite& suite, const char* library) {
    suite.run(library, "hierarchy_build", "ns", hierarchy<W, TreePhase::build>);
    suite.run(library, "hierarchy_propagate", "ns", hierarchy<W, TreePhase::propagate>);
    if constexpr (requires(W& world, Ids<W> roots) { world.destroy_trees(roots); }) {
        suite.run(library, "hierarchy_destroy", "ns", hierarchy<W, TreePhase::destroy>);
    }
}

template <class W>
void run_prefab(Suite& suite, const char* library) {
    suite.run(library, "prefab_instantiate", "ns", prefab_instantiate<W>);
}

} // namespace bench

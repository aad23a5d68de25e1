// Adding, removing and toggling a component on entities that already exist.
#pragma once

#include <algorithm>
#include <cstdint>

#include "harness/clock.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

// Best time of `apply` plus `undo`, with a checksum of the state after each.
template <class W, class Apply, class Undo>
Result time_round_trip(W& world, std::uint32_t count, int cycles, Apply apply, Undo undo) {
    Result result{never, 0};
    for (int cycle = 0; cycle < cycles; ++cycle) {
        double ns = time_ns(apply);
        const std::uint64_t applied = burning_checksum(world);
        ns += time_ns(undo);
        result = {std::min(result.value, ns / count), chain(applied, burning_checksum(world))};
    }
    result.checksum += body_checksum(world);
    return result;
}

template <class W, int Cycles>
Result add_remove() {
    constexpr std::uint32_t count = 100'000;
    W world;
    const auto ids = pick_shuffled(populate(world, count), count);
    return time_round_trip(
        world, count, Cycles,
        [&] {
            for (std::uint32_t i = 0; i < count; ++i) {
                world.ignite(ids[i], burning_of(i));
            }
        },
        [&] {
            for (const auto id : ids) {
                world.extinguish(id);
            }
        });
}

// Needs enable_burning(Id, bool); each_burning must skip what is disabled.
template <class W>
Result toggle() {
    constexpr std::uint32_t count = 100'000;
    W world;
    const auto all = populate(world, count);
    for (std::uint32_t i = 0; i < count; ++i) {
        world.ignite(all[i], burning_of(i));
    }
    const auto ids = pick_shuffled(all, count);
    return time_round_trip(
        world, count, 5,
        [&] {
            for (const auto id : ids) {
                world.enable_burning(id, false);
            }
        },
        [&] {
            for (const auto id : ids) {
                world.enable_burning(id, true);
            }
        });
}

// Uses the adapter's ignite_batch(ids, values), or else a loop.
template <class W>
Result insert_bulk() {
    constexpr std::uint32_t count = 100'000;
    W world;
    const auto ids = pick_shuffled(populate(world, 4 * count), count);
    const auto values = burning_values(count);
    const double ns = time_ns([&] {
        if constexpr (requires { world.ignite_batch(ids, values); }) {
            world.ignite_batch(ids, values);
        } else {
            for (std::uint32_t i = 0; i < count; ++i) {
                world.ignite(ids[i], values[i]);
            }
        }
    });
    return {ns / count, chain(burning_checksum(world), body_checksum(world))};
}

// Needs ignite_deferred(ids, values), which records every add and then applies them.
template <class W>
Result commands() {
    constexpr std::uint32_t count = 200'000;
    W world;
    const auto ids = pick_shuffled(populate(world, count), count);
    const auto values = burning_values(count);
    Result result{never, 0};
    for (int cycle = 0; cycle < 3; ++cycle) {
        const double ns = time_ns([&] { world.ignite_deferred(ids, values); });
        result = {std::min(result.value, ns / count),
                  chain(burning_checksum(world), body_checksum(world))};
        for (const auto id : ids) {
            world.extinguish(id);
        }
    }
    return result;
}

template <class W>
void run_composition(Suite& suite, const char* library) {
    suite.run(library, "add_remove", "ns", add_remove<W, 5>);
    suite.run(library, "add_remove_first", "ns", add_remove<W, 1>);
    suite.run(library, "insert_bulk", "ns", insert_bulk<W>);
}

template <class W>
void run_sparse(Suite& suite, const char* library) {
    suite.run(library, "add_remove_sparse", "ns", add_remove<W, 5>);
}

template <class W>
void run_toggle(Suite& suite, const char* library) {
    suite.run(library, "toggle", "ns", toggle<W>);
}

template <class W>
void run_commands(Suite& suite, const char* library) {
    suite.run(library, "commands_200k", "ns", commands<W>);
}

} // namespace bench

// Spawning what is not a body: ids with no components, and values that are not plain data.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

struct Name {
    std::string text;
};

// Needs spawn_bare(Ids&) and size(). Cycles after the first reuse the slots of the one before.
template <class W, int Cycles>
Result spawn_bare() {
    Ids<W> ids(million);
    W world;
    double ns = never;
    for (int cycle = 0; cycle < Cycles; ++cycle) {
        const double cycle_ns = time_ns([&] { world.spawn_bare(ids); });
        ns = cycle == 1 ? cycle_ns : std::min(ns, cycle_ns);
        expect(world.size() == million, "a live entity for each id");
        destroy_all(world, ids);
        expect(world.size() == 0, "the ids to name those entities");
    }
    return {ns / million, 0};
}

// Needs spawn_named(Position, Name&&) and each_named(f). The names are short enough to need no
// allocation, which would hide the library's share of the time.
template <class W>
Result spawn_string() {
    W world;
    const double ns = time_ns([&] {
        for (std::uint32_t i = 0; i < million; ++i) {
            Name name{"particle ?"};
            name.text.back() = char('a' + i % 26);
            world.spawn_named(position_of(i), std::move(name));
        }
    });
    std::uint64_t sum = 0;
    world.each_named([&](const Position& p, const Name& name) {
        sum += hash_fields(p.x, p.y, p.z, name.text.size(), name.text.back());
    });
    return {ns / million, sum};
}

template <class W>
void run_bare_ids(Suite& suite, const char* library) {
    suite.run(library, "bare_ids_fresh", "ns", spawn_bare<W, 1>);
    suite.run(library, "bare_ids_reused", "ns", spawn_bare<W, 6>);
}

template <class W>
void run_strings(Suite& suite, const char* library) {
    suite.run(library, "spawn_string_1m", "ns", spawn_string<W>);
}

} // namespace bench

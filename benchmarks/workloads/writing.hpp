// The counterparts of the get rows: writes by id, and reads through a cached reference.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/clock.hpp"
#include "harness/expect.hpp"
#include "harness/suite.hpp"
#include "workloads/setup.hpp"

namespace bench {

// Times write(world, id, value) on every body, shuffled. `write` must leave `value` in Position.
template <class W, std::uint32_t Count, int Samples, class Write>
Result time_writes(Write write) {
    const auto order = sample(Count, Count, 1);
    W world;
    const auto ids = pick(populate(world, Count), order);
    const double ns = best_ns(Samples, [&] {
        for (std::uint32_t i = 0; i < Count; ++i) {
            write(world, ids[i], position_of(i));
        }
        clobber(world);
    });

    Bodies model(Count);
    for (std::uint32_t i = 0; i < Count; ++i) {
        model.positions[order[i]] = position_of(i);
    }
    const std::uint64_t checksum = body_checksum(world);
    expect(checksum == model_checksum(model), "every write to reach its body");
    return {ns / Count, checksum};
}

// Needs Position& position_mut(Id).
template <class W, std::uint32_t Count, int Samples>
Result get_mut() {
    return time_writes<W, Count, Samples>(
        [](W& world, typename W::Id id, const Position& p) { world.position_mut(id) = p; });
}

// Needs assign_position(Id, Position).
template <class W, std::uint32_t Count, int Samples>
Result assign() {
    return time_writes<W, Count, Samples>(
        [](W& world, typename W::Id id, const Position& p) { world.assign_position(id, p); });
}

// The reads of get(), and so its checksum. Needs position_ref(Id), whose result has get().
template <class W, std::uint32_t Count, int Samples>
Result get_by_ref() {
    W world;
    const auto ids = pick_shuffled(populate(world, Count), Count);
    std::vector<decltype(world.position_ref(ids[0]))> refs;
    refs.reserve(Count);
    for (const auto id : ids) {
        refs.push_back(world.position_ref(id));
    }
    std::uint64_t total = 0;
    const double ns = best_ns(Samples, [&] {
        clobber(world);
        std::uint64_t sum = 0;
        for (auto& ref : refs) {
            const Position p = ref.get();
            sum += std::uint32_t(p.x + p.y + p.z);
        }
        total += sum;
    });
    return {ns / Count, total};
}

template <class W>
void run_writes(Suite& suite, const char* library) {
    suite.run(library, "get_mut_100k", "ns", get_mut<W, 100'000, 20>);
    suite.run(library, "get_mut_1m", "ns", get_mut<W, million, 4>);
    suite.run(library, "assign_100k", "ns", assign<W, 100'000, 20>);
    suite.run(library, "assign_1m", "ns", assign<W, million, 4>);
}

template <class W>
void run_refs(Suite& suite, const char* library) {
    suite.run(library, "get_100k", "ns", get_by_ref<W, 100'000, 20>);
    suite.run(library, "get_1m", "ns", get_by_ref<W, million, 4>);
}

} // namespace bench

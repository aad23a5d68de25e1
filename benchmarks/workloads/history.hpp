// What history costs as a function of how much changed, beside a plain copy of the same payload.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "harness/expect.hpp"
#include "workloads/setup.hpp"

namespace bench {

enum class Edit : std::uint8_t { none, adjacent, scattered, all };

// A mean and not a minimum, because now and then a snapshot has to repack old blocks.
template <class Prepare, class Work>
double mean_us(Prepare prepare, Work work) {
    constexpr std::uint32_t warm_up = 10;
    constexpr std::uint32_t cycles = 40;
    double total = 0;
    for (std::uint32_t cycle = 0; cycle < warm_up + cycles; ++cycle) {
        prepare(cycle);
        const double ns = time_ns(work);
        total += cycle >= warm_up ? ns : 0;
    }
    return total / cycles / 1e3;
}

inline Result copy_payload() {
    const std::size_t bytes = million * (sizeof(Position) + sizeof(Velocity) + sizeof(Health));
    std::vector<char> from(bytes, 1);
    std::vector<char> to(bytes, 2);
    return {mean_us([&](std::uint32_t) { clobber(from); },
                    [&] {
                        std::memcpy(to.data(), from.data(), bytes);
                        clobber(to);
                    }),
            0};
}

// Needs set_position(Id, Position), and rewrite_all(), which changes every component of every body.
template <class W>
void edit(W& world, const Ids<W>& ids, Edit kind, std::uint32_t cycle) {
    Random random(cycle + 1);
    const std::uint32_t start = random.below(million - million / 100);
    const std::uint32_t count = kind == Edit::adjacent ? million / 100 : million / 1'000;
    for (std::uint32_t i = 0; (kind == Edit::adjacent || kind == Edit::scattered) && i < count;
         ++i) {
        world.set_position(ids[kind == Edit::adjacent ? start + i : random.below(million)],
                           position_of(million + cycle * count + i));
    }
    if (kind == Edit::all) {
        world.rewrite_all();
    }
}

// Needs save(), which replaces the saved state, and restore().
template <class W, Edit Kind>
Result save_after() {
    W world;
    const auto ids = populate(world, million);
    const double us =
        mean_us([&](std::uint32_t cycle) { edit(world, ids, Kind, cycle); }, [&] { world.save(); });
    const std::uint64_t saved = body_checksum(world);
    world.rewrite_all();
    world.restore();
    expect(body_checksum(world) == saved, "the last snapshot to hold every edit");
    return {us, saved};
}

template <class W, Edit Kind>
Result restore_after() {
    W world;
    const auto ids = populate(world, million);
    const std::uint64_t saved = body_checksum(world);
    world.save();
    const double us = mean_us([&](std::uint32_t cycle) { edit(world, ids, Kind, cycle); },
                              [&] { world.restore(); });
    expect(body_checksum(world) == saved, "a restore to undo every edit");
    return {us, saved};
}

// Needs hash(), and hash_afresh(), which reads the whole state.
template <class W, Edit Kind>
Result hash_after() {
    W world;
    const auto ids = populate(world, million);
    std::uint64_t hash = 0;
    const double us = mean_us([&](std::uint32_t cycle) { edit(world, ids, Kind, cycle); },
                              [&] { hash = world.hash(); });
    expect(hash == world.hash_afresh(), "the incremental hash to equal a full one");
    return {us, hash};
}

// Needs keep(), which saves without dropping the earlier states.
template <class W>
Result sixty_snapshots() {
    W world;
    const auto ids = populate(world, million);
    const double before = resident_bytes();
    world.keep();
    const double one = resident_bytes() - before;
    for (std::uint32_t cycle = 1; cycle < 60; ++cycle) {
        edit(world, ids, Edit::adjacent, cycle);
        world.keep();
    }
    return {(resident_bytes() - before) / one, body_checksum(world)};
}

template <class W>
void run_history(Suite& suite, const char* library) {
    suite.run("memcpy", "payload", "us", copy_payload);
    suite.run(library, "save_none", "us", save_after<W, Edit::none>);
    suite.run(library, "save_adjacent", "us", save_after<W, Edit::adjacent>);
    suite.run(library, "save_scattered", "us", save_after<W, Edit::scattered>);
    suite.run(library, "save_all", "us", save_after<W, Edit::all>);
    suite.run(library, "undo_none", "us", restore_after<W, Edit::none>);
    suite.run(library, "undo_adjacent", "us", restore_after<W, Edit::adjacent>);
    suite.run(library, "undo_scattered", "us", restore_after<W, Edit::scattered>);
    suite.run(library, "undo_all", "us", restore_after<W, Edit::all>);
    suite.run(library, "hash_none", "us", hash_after<W, Edit::none>);
    suite.run(library, "hash_adjacent", "us", hash_after<W, Edit::adjacent>);
    suite.run(library, "hash_scattered", "us", hash_after<W, Edit::scattered>);
    suite.run(library, "sixty_snapshots", "x", sixty_snapshots<W>);
}

} // namespace bench

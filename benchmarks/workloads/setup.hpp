// What the workloads share: filling a world, picking ids and summing up its state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/checksum.hpp"
#include "harness/components.hpp"
#include "harness/inputs.hpp"

namespace bench {

template <class W>
using Ids = std::vector<typename W::Id>;

template <class W>
typename W::Id spawn_numbered(W& world, std::uint32_t i) {
    return world.spawn(position_of(i), velocity_of(i), health_of(i));
}

template <class W>
Ids<W> populate(W& world, std::uint32_t count) {
    Ids<W> ids(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        ids[i] = spawn_numbered(world, i);
    }
    return ids;
}

template <std::uint32_t Count, class W>
void spawn_bodies(W& world) {
    for (std::uint32_t i = 0; i < Count; ++i) {
        spawn_numbered(world, i);
    }
}

template <class W>
void populate_fragmented(W& world, std::uint32_t count) {
    for (std::uint32_t i = 0; i < count; ++i) {
        world.add_tags(spawn_numbered(world, i), i % (1u << tag_count));
    }
}

template <class Id>
std::vector<Id> pick(const std::vector<Id>& ids, const std::vector<std::uint32_t>& indices) {
    std::vector<Id> picked(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
        picked[i] = ids[indices[i]];
    }
    return picked;
}

template <class Id>
std::vector<Id> pick_shuffled(const std::vector<Id>& ids, std::uint32_t count) {
    return pick(ids, sample(count, std::uint32_t(ids.size()), 1));
}

inline std::vector<Burning> burning_values(std::uint32_t count) {
    std::vector<Burning> values(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        values[i] = burning_of(i);
    }
    return values;
}

inline std::uint64_t hash_body(const Position& p, const Velocity& v, const Health& h) {
    return hash_fields(p.x, p.y, p.z, v.x, v.y, v.z, h.hp, h.max);
}

// What body_checksum gives for a world that holds these bodies.
inline std::uint64_t model_checksum(const Bodies& bodies) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        sum += hash_body(bodies.positions[i], bodies.velocities[i], bodies.healths[i]);
    }
    return sum;
}

template <class W>
std::uint64_t body_checksum(W& world) {
    std::uint64_t sum = 0;
    world.each_body(
        [&](const Position& p, const Velocity& v, const Health& h) { sum += hash_body(p, v, h); });
    return sum;
}

template <class W>
std::uint64_t burning_checksum(W& world) {
    std::uint64_t sum = 0;
    world.each_burning(
        [&](const Position& p, const auto& b) { sum += hash_fields(p.x, p.y, p.z, b.damage); });
    return sum;
}

// Uses the adapter's destroy_batch(Ids&), which may reorder the list, or else a loop.
template <class W>
void destroy_all(W& world, Ids<W>& ids) {
    if constexpr (requires { world.destroy_batch(ids); }) {
        world.destroy_batch(ids);
    } else {
        for (const auto id : ids) {
            world.destroy(id);
        }
    }
    world.end_frame();
}

} // namespace bench

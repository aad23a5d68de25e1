// The two ways from a blueprint to entities. Both make a piece for every instance before the next
// piece, and so give the same ids and the same order.
#pragma once

#include <cstring>
#include <span>

#include "world/blueprint.hpp"
#include "world/command_buffer.hpp"

namespace varve::detail {

struct WorldState;

enum class Product : std::uint8_t { instance, variant };

// Records the commands for one copy for each of `roots`, which get the roots' ids. Each root is
// then set to `root_values`, which must be copyable if there are several roots.
void record_copies(CommandBuffer& buffer, const Blueprint& blueprint, std::span<Entity> roots,
                   Product product, std::span<const Part> root_values = {});

// Whether `build_copies` can do the job: it serves no observer, copies pairs as bytes, and
// redirects declared entities only in plain data.
bool can_build_directly(const WorldState& world, const Blueprint& blueprint);

// Makes instances of one prefab straight in their rows, a column at a time.
void build_copies(WorldState& world, const Blueprint& blueprint, std::span<Entity> roots);

inline void point_field(void* value, std::uint32_t offset, Entity target) noexcept {
    std::memcpy(static_cast<std::byte*>(value) + offset, &target, sizeof target);
}

} // namespace varve::detail

#pragma once

#include <cstddef>

/// Going past any of these throws an `Error` with `Errc::limit_reached` and changes nothing.
namespace varve::limits {

/// Entity slots in a world: live entities, ids held by command buffers, and retired slots.
inline constexpr std::size_t entities = std::size_t{1} << 31U;

/// Pages in a world. A page holds up to 4,096 rows of one table or sparse component.
inline constexpr std::size_t pages = (std::size_t{1} << 20U) - 2;

/// Component types in a world.
inline constexpr std::size_t components = std::size_t{1} << 24U;

/// Components on one entity, not counting sparse ones.
inline constexpr std::size_t components_per_entity = 4096;

/// Bytes in one component, and in one entity's table and interleaved components together.
inline constexpr std::size_t component_size = std::size_t{1} << 28U;

inline constexpr std::size_t component_alignment = std::size_t{1} << 16U;

/// Bytes in a name that a program gives to a component or an entity.
inline constexpr std::size_t name_size = 4096;

/// Components named by one query.
inline constexpr std::size_t query_terms = 64;

/// Commands waiting in one buffer. A spawn counts once, plus once for each component.
inline constexpr std::size_t commands = std::size_t{1} << 31U;

/// Pairs of one relation.
inline constexpr std::size_t pairs = std::size_t{1} << 31U;

/// Steps in a chain of bases, from an instance to its prefab to that one's base and so on.
inline constexpr std::size_t inheritance_depth = 64;

/// Bases of one entity and their bases in turn, counted once for each chain that leads to them.
inline constexpr std::size_t inherited_bases = 4096;

/// `related_to` calls on one query.
inline constexpr std::size_t query_targets = 4;

/// Threads of one schedule.
inline constexpr std::size_t threads = 1024;

// The last three stop observers that trigger each other without end. What they did stays done.

/// Observers that are running at once, each triggered by a direct call from the one before.
inline constexpr std::size_t observer_depth = 64;

/// Times in a row that applying observers' commands makes them record more.
inline constexpr std::size_t observer_rounds = std::size_t{1} << 16U;

/// Commands in those rounds, beyond 64 for each one of the first round.
inline constexpr std::size_t observer_commands = std::size_t{1} << 20U;

} // namespace varve::limits

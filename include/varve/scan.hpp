// Reading a world or a snapshot whose types are not known in advance, for tools.
//
// Unlike a `StateReader`, these are ordinary reads: they are legal during an iteration, and from
// several threads at once.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <varve/state.hpp>

namespace varve {

/// Gets a run of entities, and returns whether to go on.
using ScanCallback = std::function<bool(std::span<const Entity>)>;

/// Visits the entities that match, as an uncached query does. False if the callback stopped it.
///
/// Throws for a term that writes, tracks changes or has a target.
bool scan(const World& world, std::span<const Term> terms, const ScanCallback& callback);
bool scan(const Snapshot& snapshot, std::span<const Term> terms, const ScanCallback& callback);

/// How many entities `scan` would visit.
[[nodiscard]] std::size_t count_matches(const World& world, std::span<const Term> terms);
[[nodiscard]] std::size_t count_matches(const Snapshot& snapshot, std::span<const Term> terms);

/// The program's resources, whether or not their types are registered as components.
[[nodiscard]] std::vector<StoredResource> resources_of(const World& world);
[[nodiscard]] std::vector<StoredResource> resources_of(const Snapshot& snapshot);

} // namespace varve

// A world or a snapshot whose types are not known in advance, for tools.
//
// Unlike a `StateReader`, the reads here are ordinary ones: they are legal during an iteration, and
// from several threads at once.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <varve/state.hpp>

namespace varve {

namespace detail {

struct ScanCallback {
    void* closure = nullptr;
    bool (*call)(void* closure, std::span<const Entity> run) = nullptr;
};

bool scan_runs(const World& world, std::span<const Term> terms, ScanCallback callback);
bool scan_runs(const Snapshot& snapshot, std::span<const Term> terms, ScanCallback callback);

} // namespace detail

/// Calls `callback(std::span<const Entity>)` for each run of entities that match in a `World` or a
/// `Snapshot`, for as long as it returns true. False if it stopped the scan.
///
/// Throws for a term that writes, tracks changes or has a target.
template <class State, class F>
bool scan(const State& state, std::span<const Term> terms, F callback) {
    const auto call = [](void* closure, std::span<const Entity> run) -> bool {
        return (*static_cast<F*>(closure))(run);
    };
    return detail::scan_runs(state, terms, {&callback, call});
}

/// How many entities `scan` would visit.
[[nodiscard]] std::size_t count_matches(const World& world, std::span<const Term> terms);
[[nodiscard]] std::size_t count_matches(const Snapshot& snapshot, std::span<const Term> terms);

/// The program's resources, whether or not their types are registered as components. Those that
/// schedules and scripts keep for themselves are left out.
[[nodiscard]] std::vector<StoredResource> resources_of(const World& world);
[[nodiscard]] std::vector<StoredResource> resources_of(const Snapshot& snapshot);

} // namespace varve

#pragma once

#include <memory_resource>
#include <mutex>

#include "base/tethers.hpp"
#include "query/walkers.hpp"
#include "storage/store.hpp"

namespace varve::detail {

// A store that can be queried.
struct QueryHost : Store {
    QueryHost(std::pmr::memory_resource* memory, bool use_vector_loop) noexcept
        : Store(memory), vectorise(use_vector_loop) {}

    // Reading a world still updates its list of iterations and its queries' caches. This guards
    // those, so that many threads can read at once; it is never held while user code runs.
    std::mutex mutex;
    Tethers tethers{mutex};
    Walkers walkers{*this};
    const bool vectorise;
};

inline QueryHost& host_of(const Lookup& world) noexcept {
    return static_cast<QueryHost&>(const_cast<Lookup&>(world));
}

} // namespace varve::detail

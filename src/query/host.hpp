#pragma once

#include <exception>
#include <memory_resource>
#include <mutex>

#include "base/tethers.hpp"
#include "query/walkers.hpp"
#include "relation/links.hpp"

namespace varve::detail {

// A store that can be queried.
struct QueryHost : LinkedStore {
    QueryHost(std::pmr::memory_resource* memory, bool use_vector_loop) noexcept
        : LinkedStore(memory), vectorise(use_vector_loop) {}

    // Reading a world still updates its list of iterations and its queries' caches. This guards
    // those, so that many threads can read at once; it is never held while user code runs.
    std::mutex mutex;
    Tethers tethers{mutex};
    Walkers walkers{*this};
    const bool vectorise;

    // A SharedWorld's transactions and buffers that hold ids. Its tethers would not do, as one is
    // cut before its thread gets a turn to give the ids back.
    std::size_t id_holders = 0;

    // Set while observers' commands wait for the outermost iteration to end.
    void (*after_iterations)(QueryHost& world) = nullptr;
    std::exception_ptr late_error; // What that threw where a destructor had called it.
};

inline QueryHost& host_of(const Lookup& world) noexcept {
    return static_cast<QueryHost&>(const_cast<Lookup&>(world));
}

} // namespace varve::detail

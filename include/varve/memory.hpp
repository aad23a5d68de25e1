#pragma once

#include <cstddef>

namespace varve {

struct MemoryUse {
    /// Bytes that hold live data.
    std::size_t used = 0;
    /// Bytes set aside, the used ones included.
    std::size_t reserved = 0;
};

/// A world's memory in bytes. It leaves out what components allocate for themselves.
struct MemoryReport {
    /// The sum over the parts.
    std::size_t used = 0;
    /// The sum over the parts, plus `spare`: all that the world holds.
    std::size_t reserved = 0;

    MemoryUse entities{};    ///< The entity index and the set of free ids.
    MemoryUse tables{};      ///< Pages of table and interleaved components.
    MemoryUse sparse{};      ///< Pages and indexes of sparse components.
    MemoryUse stable{};      ///< Pools of stable components.
    MemoryUse links{};       ///< The hierarchy, names and pairs.
    MemoryUse tracking{};    ///< Enabled bits and change stamps.
    MemoryUse resources{};   ///< Resource values.
    MemoryUse queries{};     ///< Cached queries and observers.
    MemoryUse commands{};    ///< Command buffers.
    MemoryUse bookkeeping{}; ///< Descriptions of types and tables, and the world itself.
    MemoryUse history{};     ///< Snapshots that are still alive, and the change tracker.
    MemoryUse scratch{};     ///< Working space kept between calls; none of it counts as used.

    /// Taken from the system but not handed to any part. Zero with a custom memory resource.
    std::size_t spare = 0;
};

} // namespace varve

#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "entry.hpp"

namespace varve::detail::io {

// A state as both formats save it. Equal states give equal contents, whatever their component ids.
class Contents {
public:
    struct Column {
        std::size_t entry = 0;
        std::size_t position = 0; // In the reader's table.
        ComponentId id;
    };

    struct Table {
        std::size_t position = 0; // Among the reader's tables.
        std::size_t size = 0;
        std::vector<Column> columns; // By entry.
    };

    struct Relation {
        std::size_t entry = 0;
        ComponentId id;
    };

    struct Resource {
        std::size_t entry = 0;
        const void* value = nullptr;
    };

    // Refuses a type that is in use and cannot be saved.
    explicit Contents(const StateReader& state);

    const StateReader& reader;

    // By name. Each has the type that its values have in memory.
    std::vector<Entry> entries;

    // In their order, the empty ones too. An empty one is left out if a type of it cannot be saved.
    std::vector<Table> tables;

    // These three are by entry. A sparse component or a relation is here only if it has values.
    std::vector<Table> sets;
    std::vector<Relation> relations;
    std::vector<Resource> resources; // The state of the schedules is among them.

private:
    std::deque<ValueArray> made_;
};

} // namespace varve::detail::io

// What a delta has to say, worked out from the blocks that two snapshots do not share.
#pragma once

#include <map>
#include <vector>

#include "binary/section_writer.hpp"
#include "contents.hpp"

namespace varve::detail::io {

// One of the two states.
struct Side {
    explicit Side(const Snapshot& state) : snapshot(state), reader(state), contents(reader) {}

    // Null if it has no such relation with pairs.
    [[nodiscard]] const Contents::Relation* find_relation(std::string_view name) const;

    const Snapshot& snapshot;
    const StateReader reader;
    const Contents contents;
};

struct RowPlace {
    Entity entity;
    std::size_t row = 0;
};

// How a table or a sparse component of the later state comes about.
struct TableChanges {
    const Contents::Table* table = nullptr;
    std::vector<RowRange> born{};
    std::vector<std::vector<RowRange>> written{}; // By column.
    std::vector<RowPlace> places{};               // The rows that the other changes may misplace.
};

struct RowChanges {
    RowChanges(const Side& before, const Side& after);

    std::vector<TableChanges> tables;
    std::map<std::size_t, std::vector<Entity>> removed; // By the earlier state's entry.
    bool is_structural = false;
    bool has_new_order = false; // Of tables.
};

struct RelationChanges {
    std::vector<StoredPair> removed; // With those that are added again, to get their order right.
    std::vector<std::uint32_t> written;
};

struct LinkChanges {
    LinkChanges(const Side& before, const Side& after, const std::vector<Entity>& born,
                const std::vector<Entity>& erased);

    // Names and parents are taken away first, so that no step makes a cycle or two namesakes.
    std::vector<Entity> unnamed;
    std::vector<Entity> detached;
    std::map<Entity, std::size_t> families; // Parents, and how many of their children stay put.
    std::vector<Entity> named;
    std::map<std::string, RelationChanges> relations;
};

// False too if their types are not described alike.
bool are_equal(ValueView left, ValueView right);

} // namespace varve::detail::io

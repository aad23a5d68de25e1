#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "concurrent/patch.hpp"
#include "world/state.hpp"

namespace varve::detail {

// A large spawn that waits in a transaction, column by column.
//
// Its values are in chunks from the world's own heap. A commit frees each chunk as soon as it is in
// its table, so the table's next page can take that memory and the batch is never held twice.
class StagedBatch {
public:
    // A smaller spawn is kept entity by entity.
    static constexpr std::size_t fewest_rows = 64;

    StagedBatch(Account& account, std::size_t rows) noexcept;
    StagedBatch(const StagedBatch&) = delete;
    StagedBatch& operator=(const StagedBatch&) = delete;
    ~StagedBatch();

    void fill(Archive& archive, std::span<const Part> parts);

    [[nodiscard]] std::optional<std::size_t> row_of(std::uint32_t slot) const noexcept;
    [[nodiscard]] Found find(std::size_t row, const TypeInfo& type) const;

    template <class Visit>
    void for_each_type(Visit visit) const {
        for (const StagedColumn& column : columns_) {
            visit(*column.type);
        }
    }

    // Overwrites and enables a run of rows. False, with nothing done, unless the batch has the
    // component and its values are mere bytes.
    bool try_write(std::size_t first, std::size_t count, const Part& part);

    [[nodiscard]] bool is_observed(const WorldState& world) const;

    // Each is a way to commit it. The first keeps the batch as it is.
    void record(CommandBuffer& buffer) const;
    void move_into(WorldState& world);

    // Kills the entities that `move_into` has spawned. They must still be last in their tables.
    void take_out_of(WorldState& world) noexcept;

    Vector<Entity> ids;      // In rising slots.
    std::size_t spawned = 0; // How many of them are no longer merely held.

private:
    struct Chunk {
        std::byte* values = nullptr;
        std::uint32_t made = 0; // If zero, the rows have the column's common value.
    };

    struct StagedColumn {
        const TypeInfo* type = nullptr;
        Shared<Value> common;
        Vector<Chunk> chunks;
        Vector<Word> disabled; // Empty if none is.
    };

    [[nodiscard]] std::size_t rows_in(std::size_t chunk) const noexcept;
    [[nodiscard]] Found find(std::size_t row, const StagedColumn& column) const noexcept;
    void allocate(StagedColumn& column, std::size_t chunk);
    void fill_chunk(StagedColumn& column, std::size_t chunk, const Source& source,
                    std::size_t first);
    void free_chunk(StagedColumn& column, std::size_t chunk) noexcept;
    [[nodiscard]] std::size_t count_disabled(const StagedColumn& column,
                                             std::size_t chunk) const noexcept;

    Account& account_;
    Vector<StagedColumn> columns_;
    std::size_t rows_;
    std::size_t chunk_rows_ = page_rows;
};

} // namespace varve::detail

#pragma once

#include <cstddef>
#include <cstdint>

#include <varve/detail/lookup.hpp>

#include "base/bits.hpp"

namespace varve::detail {

using Tick = std::uint64_t;

// When each row of one segment was last written. The arrays follow this header in memory.
//
// A block remembers its latest tick and which rows have it, and only older ticks are kept row by
// row. So stamping a whole block is two stores, and a query that keeps up reads no row's stamp.
class Stamps {
public:
    static std::size_t bytes_for(std::uint32_t rows) noexcept;

    // At the start of `bytes_for(rows)` bytes. Every row starts at tick 0.
    explicit Stamps(std::uint32_t rows) noexcept;

    [[nodiscard]] Tick of(std::uint32_t row) const noexcept;

    // Gives a row exactly this tick, for a value that moves in.
    void assign(std::uint32_t row, Tick tick) noexcept;

    // Raises these rows of a block to `tick`.
    void raise(std::uint32_t block, Word rows, Tick tick) noexcept;

    // The blocks that may have a row stamped after `tick`, and the rows of a block that do.
    [[nodiscard]] Word blocks_after(Tick tick) const noexcept;
    [[nodiscard]] Word rows_after(std::uint32_t block, Tick tick) const noexcept;

private:
    struct Block {
        Word latest_rows;
        Tick earlier; // No row outside `latest_rows` has a later tick.
    };

    [[nodiscard]] Tick* latest() const noexcept {
        return reinterpret_cast<Tick*>(const_cast<Stamps*>(this) + 1);
    }

    [[nodiscard]] Block* blocks() const noexcept {
        return reinterpret_cast<Block*>(latest() + block_count_);
    }

    [[nodiscard]] Tick* row_ticks() const noexcept {
        return reinterpret_cast<Tick*>(blocks() + block_count_);
    }

    // The same scheme one level up.
    Tick page_latest_ = 0;
    Tick page_earlier_ = 0;
    Word latest_blocks_ = 0;
    std::uint32_t row_count_;
    std::uint32_t block_count_;
};

inline std::uint32_t blocks_for(std::uint32_t rows) noexcept {
    return (rows + block_rows - 1) / block_rows;
}

} // namespace varve::detail

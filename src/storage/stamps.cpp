#include "storage/stamps.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace varve::detail {

std::size_t Stamps::bytes_for(std::uint32_t rows) noexcept {
    return sizeof(Stamps) + blocks_for(rows) * (sizeof(Tick) + sizeof(Block)) + rows * sizeof(Tick);
}

Stamps::Stamps(std::uint32_t rows) noexcept : row_count_(rows), block_count_(blocks_for(rows)) {
    std::memset(latest(), 0, bytes_for(rows) - sizeof(Stamps));
}

Tick Stamps::of(std::uint32_t row) const noexcept {
    const std::uint32_t block = row / block_rows;
    return (blocks()[block].latest_rows & bit(row)) != 0 ? latest()[block] : row_ticks()[row];
}

void Stamps::assign(std::uint32_t row, Tick tick) noexcept {
    const std::uint32_t block = row / block_rows;
    if (tick < latest()[block]) {
        blocks()[block].latest_rows &= ~bit(row);
        row_ticks()[row] = 0;
    }
    raise(block, bit(row), tick);
}

void Stamps::raise(std::uint32_t block, Word rows, Tick tick) noexcept {
    Block& state = blocks()[block];
    Tick& block_latest = latest()[block];
    if (tick == block_latest) {
        state.latest_rows |= rows;
        return;
    }
    // Whichever of the two sets of rows has the older tick is written out.
    const bool newer = tick > block_latest;
    const Word older_rows = newer ? state.latest_rows & ~rows : rows & ~state.latest_rows;
    const Tick older = std::min(tick, block_latest);
    Tick* const ticks = row_ticks() + block * block_rows;
    for_each_bit(older_rows, [&](std::uint32_t row) {
        ticks[row] = newer ? older : std::max(ticks[row], older);
    });
    if (older_rows != 0) {
        state.earlier = std::max(state.earlier, older);
    }
    if (newer) {
        state.latest_rows = rows;
        block_latest = tick;
        if (tick > page_latest_) {
            page_earlier_ = std::exchange(page_latest_, tick);
            latest_blocks_ = 0;
        }
        if (tick == page_latest_) {
            latest_blocks_ |= bit(block);
        } else {
            page_earlier_ = std::max(page_earlier_, tick);
        }
    }
}

Word Stamps::blocks_after(Tick tick) const noexcept {
    if (page_earlier_ <= tick) {
        return page_latest_ > tick ? latest_blocks_ : 0;
    }
    Word found = 0;
    for (std::uint32_t block = block_count_; block-- != 0;) {
        found = 2 * found + Word{latest()[block] > tick};
    }
    return found;
}

Word Stamps::rows_after(std::uint32_t block, Tick tick) const noexcept {
    if (latest()[block] <= tick) {
        return 0;
    }
    Word found = blocks()[block].latest_rows;
    if (blocks()[block].earlier > tick) {
        const std::uint32_t first = block * block_rows;
        const std::uint32_t count = std::min(block_rows, row_count_ - first);
        for (std::uint32_t row = 0; row < count; ++row) {
            found |= Word{row_ticks()[first + row] > tick} << row;
        }
    }
    return found;
}

} // namespace varve::detail

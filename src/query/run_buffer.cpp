#include "query/run_buffer.hpp"

#include <algorithm>
#include <atomic>

namespace varve::detail {
namespace {

// Enough to spread the cost of a refill, and little enough that a loop which stops early has not
// dirtied much.
constexpr std::size_t rows_per_refill = 16 * page_rows;

Word without_lowest(Word rows, std::size_t count) noexcept {
    for (; count != 0 && rows != 0; --count) {
        rows &= rows - 1;
    }
    return rows;
}

} // namespace

void RunBuffer::start(Delivery delivery, std::size_t first, std::size_t count, bool shared) {
    if (columns_.size() < capacity * plan_.field_count) {
        columns_.resize(capacity * plan_.field_count);
    }
    runs_.entities = entities_;
    runs_.counts = counts_;
    runs_.columns = columns_.data();
    runs_.size = 0;
    delivery_ = delivery;
    shared_ = shared;
    pages_are_runs_ = plan_.plain && !shared && scanner_.may_yield_pages();
    block_waits_ = false;
    to_skip_ = first;
    to_take_ = count;
}

void RunBuffer::refill(bool one_block) noexcept {
    runs_.size = 0;
    pages_are_runs_ = pages_are_runs_ && !one_block;
    if (pages_are_runs_) {
        refill_with_pages();
        return;
    }
    for (std::size_t rows = 0; rows < rows_per_refill && (block_waits_ || next_block());) {
        const Block& block = scanner_.block();
        const bool single_rows = !suits_runs();
        block_waits_ = runs_.size != 0 && (one_block || single_rows != runs_.single_rows ||
                                           runs_.size + block_rows > capacity);
        if (block_waits_) {
            return;
        }
        runs_.single_rows = single_rows;
        mark_written();
        if (block.is_page()) {
            add_run(page_first_, page_count_);
        } else if (single_rows) {
            add_single_rows();
        } else {
            for_each_run(block.matches, [this](std::uint32_t first, std::uint32_t count) {
                add_run(first, count);
            });
        }
        rows += block.size;
    }
}

void RunBuffer::refill_with_pages() noexcept {
    PageCursor& cursor = scanner_.pages();
    const std::span<const PlanTerm> fields(plan_.terms.data(), plan_.field_count);
    void** column = columns_.data();
    std::uint32_t size = 0;
    for (std::size_t rows = 0; size < capacity && rows < rows_per_refill && cursor.next(); ++size) {
        Page& page = cursor.page();
        entities_[size] = page.entities;
        counts_[size] = cursor.rows();
        rows += cursor.rows();
        const Word blocks = blocks_of(0, cursor.rows());
        const std::uint16_t* place = cursor.columns();
        for (const PlanTerm& field : fields) {
            if (*place == Table::no_column) {
                *column++ = nullptr;
            } else {
                Segment& segment = page.segment(*place);
                *column++ = segment.data;
                if (field.writes()) {
                    segment.dirty |= blocks;
                }
            }
            ++place;
        }
    }
    runs_.size = size;
    runs_.single_rows = false;
}

// Moves to the next block with matches in the window, and cuts it down to those.
bool RunBuffer::next_block() noexcept {
    while (to_take_ != 0 && scanner_.next()) {
        Block& block = scanner_.block();
        page_first_ = 0;
        page_count_ = block.size;
        if (to_skip_ == 0 && to_take_ == Window::all) {
            return true;
        }
        const std::size_t matches = block.match_count();
        const std::size_t skipped = std::min(to_skip_, matches);
        const std::size_t taken = std::min(to_take_, matches - skipped);
        to_skip_ -= skipped;
        to_take_ -= taken;
        if (taken == 0) {
            continue;
        }
        if (block.is_page()) {
            page_first_ = narrow(skipped);
            page_count_ = narrow(taken);
        } else if (taken != matches) {
            block.matches = without_lowest(block.matches, skipped);
            block.matches ^= without_lowest(block.matches, taken);
        }
        return true;
    }
    return false;
}

bool RunBuffer::suits_runs() const noexcept {
    const Block& block = scanner_.block();
    if (block.is_page() || delivery_ == Delivery::single_rows) {
        return block.is_page();
    }
    for (std::uint32_t index = 0; index < plan_.field_count; ++index) {
        const Lane& lane = scanner_.lane(index);
        const Component* const component = plan_.terms[index].component;
        const Word present = lane.present & block.matches;
        if (present != 0 && (present != block.matches || lane.kind != Lane::Kind::aligned ||
                             component->boxed || lane.stride != component->cell_size)) {
            return false;
        }
    }
    // A loop over a few rows costs more than taking them one at a time.
    const Word starts = block.matches & ~(block.matches << 1U);
    return delivery_ == Delivery::longest_runs || block.matches == low_bits(block.size) ||
           8 * count_bits(starts) <= count_bits(block.matches);
}

void RunBuffer::mark_dirty(Segment& segment, Word blocks) const noexcept {
    if (!shared_) {
        segment.dirty |= blocks;
    } else if (const std::atomic_ref dirty(segment.dirty);
               (blocks & ~dirty.load(std::memory_order_relaxed)) != 0) {
        dirty.fetch_or(blocks, std::memory_order_relaxed);
    }
}

void RunBuffer::mark_written() noexcept {
    const Block& block = scanner_.block();
    for (std::uint32_t index = 0; index < plan_.field_count; ++index) {
        const Lane& lane = scanner_.lane(index);
        const Word rows = lane.present & block.matches;
        if (!plan_.terms[index].writes() || rows == 0) {
            continue;
        }
        if (lane.kind == Lane::Kind::aligned) {
            mark_dirty(*lane.first.segment, blocks_of(lane.first_row + page_first_, page_count_));
        } else {
            for_each_bit(rows, [&](std::uint32_t row) {
                mark_dirty(*lane.cells[row].segment, bit(lane.rows[row] / block_rows));
            });
        }
    }
}

// A run that starts where the last one ended, in every field, joins it.
void RunBuffer::add_run(std::uint32_t first, std::uint32_t count) noexcept {
    const Block& block = scanner_.block();
    const std::uint32_t fields = plan_.field_count;
    const std::uint32_t size = runs_.size;
    void** const columns = columns_.data() + std::size_t{size} * fields;
    bool joins = size != 0 && entities_[size - 1] + counts_[size - 1] == block.entities + first;
    for (std::uint32_t index = 0; index < fields; ++index) {
        const Lane& lane = scanner_.lane(index);
        const bool present = (lane.present & block.matches) != 0;
        columns[index] = present ? lane.first.address + std::size_t{first} * lane.stride : nullptr;
        if (joins) {
            const auto* const before = static_cast<std::byte*>((columns - fields)[index]);
            joins = before != nullptr && present
                        ? before + std::size_t{counts_[size - 1]} * lane.stride == columns[index]
                        : before == columns[index];
        }
    }
    if (joins) {
        counts_[size - 1] += count;
    } else {
        entities_[size] = block.entities + first;
        counts_[size] = count;
        ++runs_.size;
    }
}

void RunBuffer::add_single_rows() noexcept {
    const Block& block = scanner_.block();
    std::uint32_t rows[block_rows];
    std::uint32_t count = 0;
    const Entity** const entities = entities_ + runs_.size;
    const Entity* const first_entity = block.entities;
    for_each_bit(block.matches, [&](std::uint32_t row) {
        entities[count] = first_entity + row;
        rows[count++] = row;
    });

    const std::size_t fields = plan_.field_count;
    for (std::size_t index = 0; index < fields; ++index) {
        const Lane& lane = scanner_.lane(index);
        void** const column = columns_.data() + runs_.size * fields + index;
        const auto fill = [&](auto value_of) {
            for (std::uint32_t at = 0; at < count; ++at) {
                column[at * fields] = value_of(rows[at]);
            }
        };
        const Word present = lane.present & block.matches;
        const Component* const component = plan_.terms[index].component;
        std::byte* const first = lane.first.address;
        const std::size_t stride = lane.stride;
        if (present != block.matches || lane.kind != Lane::Kind::aligned) {
            fill([&](std::uint32_t row) -> void* {
                if ((present & bit(row)) == 0) {
                    return nullptr;
                }
                const bool aligned = lane.kind == Lane::Kind::aligned;
                return value_in(*component,
                                aligned ? first + row * stride : lane.cells[row].address);
            });
        } else if (component->boxed) {
            fill([=](std::uint32_t row) { return reinterpret_cast<void**>(first)[row]; });
        } else {
            fill([=](std::uint32_t row) -> void* { return first + row * stride; });
        }
    }
    runs_.size += count;
}

} // namespace varve::detail

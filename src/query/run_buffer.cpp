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
    grow_to(columns_, capacity * plan_.field_count);
    runs_.entities = entities_;
    runs_.counts = counts_;
    runs_.columns = columns_.data();
    runs_.size = 0;
    delivery_ = delivery;
    shared_ = shared;
    pages_are_runs_ =
        plan_.plain && !shared && delivery != Delivery::single_rows && !scanner_.is_replaying();
    scanner_.block().words = 0;
    to_skip_ = first;
    to_take_ = count;
}

void RunBuffer::refill(bool one_block) noexcept {
    runs_.size = 0;
    runs_.far_apart = false;
    runs_.strides = nullptr;
    pages_are_runs_ = pages_are_runs_ && !one_block;
    if (pages_are_runs_) {
        refill_with_pages();
        return;
    }
    // What is left of the scanner's block waits in it for the next refill.
    const Block& block = scanner_.block();
    for (std::size_t rows = 0; rows < rows_per_refill && runs_.size + block_rows <= capacity;
         rows += block.size) {
        if (block.words == 0 && ((one_block && runs_.size != 0) || !next_block())) {
            return;
        }
        const bool single_rows = form_ == Form::single_rows;
        if (runs_.size != 0 && (runs_.single_rows != single_rows || form_ == Form::strided)) {
            return;
        }
        runs_.single_rows = single_rows;
        if (single_rows) {
            add_single_rows();
        } else {
            add_runs();
        }
        // Strides differ from one table to the next.
        if (form_ == Form::strided) {
            note_strides();
            return;
        }
    }
}

// A refill notes each field at most once for each row that it takes, or leaves waiting.
void RunBuffer::refill_for_later(Vector<Written>& written) {
    make_room(written, written.size() + (capacity + block_rows) * count_bits(plan_.written_fields));
    written_ = &written;
    refill(false);
    written_ = nullptr;
}

void RunBuffer::refill_with_pages() noexcept {
    const std::size_t fields = plan_.field_count;
    const Word written = plan_.written_fields;
    void** column = columns_.data();
    std::uint32_t size = 0;
    std::size_t rows = 0;
    scanner_.pages().visit_pages(
        [&](Page& page, std::uint32_t count, const std::uint16_t* places) VARVE_INLINE_LAMBDA {
            const Word blocks = blocks_of(0, count);
            for (std::size_t field = 0; field < fields; ++field, ++column) {
                if (places[field] == Table::no_column) [[unlikely]] {
                    *column = nullptr;
                    continue;
                }
                Segment& segment = page.segment(places[field]);
                *column = segment.data;
                if ((written & bit(field)) != 0 && (blocks & ~segment.dirty) != 0) {
                    segment.dirty |= blocks;
                }
            }
            entities_[size] = page.entities;
            counts_[size] = count;
            rows += count;
            return ++size < capacity && rows < rows_per_refill;
        });
    runs_.size = size;
    runs_.single_rows = false;
    runs_.far_apart = rows < std::size_t{size} * 512;
}

// Moves to the next block that has matches in the window.
bool RunBuffer::next_block() noexcept {
    Block& block = scanner_.block();
    while (to_take_ != 0 && scanner_.next()) {
        if (to_skip_ != 0 || to_take_ != Window::all) {
            cut_to_window(block);
        }
        if (block.words != 0) {
            form_ = best_form();
            mark_written();
            return true;
        }
    }
    block.words = 0;
    return false;
}

void RunBuffer::cut_to_window(Block& block) noexcept {
    const std::size_t count = block.match_count();
    if (count <= to_skip_) {
        to_skip_ -= count;
        block.words = 0;
        return;
    }
    if (to_skip_ == 0 && count <= to_take_) {
        to_take_ -= count;
        return;
    }
    block.all_match = false;
    for_each_bit(block.words, [&](std::uint32_t word) {
        Word& matches = block.matches[word];
        const std::size_t rows = count_bits(matches);
        const std::size_t skipped = std::min(to_skip_, rows);
        const std::size_t taken = std::min(to_take_, rows - skipped);
        to_skip_ -= skipped;
        to_take_ -= taken;
        if (taken == 0) {
            block.words &= ~bit(word);
        } else if (taken != rows) {
            matches = without_lowest(matches, skipped);
            matches ^= without_lowest(matches, taken);
        }
    });
}

RunBuffer::Form RunBuffer::best_form() const noexcept {
    const Block& block = scanner_.block();
    const Word sample = block.matches[lowest_bit(block.words)];
    bool contiguous = true;
    for (std::uint32_t index = 0; index < plan_.field_count; ++index) {
        const Lane& lane = scanner_.lane(index);
        const Component* const component = plan_.terms[index].component;
        if (const Word present = lane.present & sample; present != 0) {
            if (present != sample || lane.kind != Lane::Kind::aligned) {
                return Form::single_rows;
            }
            contiguous = contiguous && !component->boxed && lane.stride == component->cell_size;
        }
    }
    // A loop over a few rows costs more than taking them one at a time.
    const bool worthwhile = delivery_ == Delivery::longest_runs || block.all_match ||
                            6 * count_runs(sample) <= count_bits(sample);
    if (!worthwhile || delivery_ == Delivery::single_rows) {
        return Form::single_rows;
    }
    if (contiguous) {
        return Form::contiguous;
    }
    return delivery_ == Delivery::fastest ? Form::strided : Form::single_rows;
}

void RunBuffer::note_strides() noexcept {
    runs_.strides = strides_;
    runs_.boxed = 0;
    for (std::uint32_t index = 0; index < plan_.field_count; ++index) {
        const bool present = columns_[index] != nullptr;
        strides_[index] = present ? scanner_.lane(index).stride : 0;
        runs_.boxed |= present && plan_.terms[index].component->boxed ? bit(index) : 0;
    }
}

void RunBuffer::mark_dirty(Written written, bool shared) noexcept {
    if (!shared) {
        written.segment->dirty |= written.blocks;
    } else if (const std::atomic_ref dirty(written.segment->dirty);
               (written.blocks & ~dirty.load(std::memory_order_relaxed)) != 0) {
        dirty.fetch_or(written.blocks, std::memory_order_relaxed);
    }
}

VARVE_INLINE void RunBuffer::note_written(Segment& segment, Word blocks) noexcept {
    if (written_ == nullptr) [[likely]] {
        mark_dirty({&segment, blocks}, shared_);
    } else if (!written_->empty() && written_->back().segment == &segment) {
        written_->back().blocks |= blocks;
    } else {
        written_->push_back({&segment, blocks});
    }
}

void RunBuffer::mark_written() noexcept {
    const Block& block = scanner_.block();
    const Word sample = block.matches[lowest_bit(block.words)];
    for (std::uint32_t index = 0; index < plan_.field_count; ++index) {
        const Lane& lane = scanner_.lane(index);
        if (!plan_.terms[index].writes() || (lane.present & sample) == 0) {
            continue;
        }
        if (lane.kind == Lane::Kind::scattered) {
            for_each_bit(lane.present & sample, [&](std::uint32_t row) {
                note_written(*lane.cells[row].segment, bit(lane.rows[row] / block_rows));
            });
        } else {
            note_written(*lane.first.segment, block.size > block_rows
                                                  ? block.words
                                                  : blocks_of(lane.first_row, block.size));
        }
    }
}

void RunBuffer::add_runs() noexcept {
    Block& block = scanner_.block();
    const Word sample = block.matches[lowest_bit(block.words)];
    const std::uint32_t before = runs_.size;
    std::uint32_t size = before;
    std::uint32_t firsts[capacity];
    if (block.all_match) {
        firsts[size] = 0;
        counts_[size++] = block.size;
        block.words = 0;
    }
    std::uint32_t end = ~0U;
    Word words = block.words;
    for (; words != 0 && size + block_rows / 2 <= capacity; words &= words - 1) {
        const std::uint32_t word = lowest_bit(words);
        for_each_run(block.matches[word], [&](std::uint32_t first, std::uint32_t count) {
            first += word * block_rows;
            if (first == end) {
                counts_[size - 1] += count;
            } else {
                firsts[size] = first;
                counts_[size++] = count;
            }
            end = first + count;
        });
    }
    block.words = words;

    for (std::uint32_t run = before; run < size; ++run) {
        entities_[run] = block.entities + firsts[run];
    }
    // Whether two pages adjoin in memory is an accident, on which the runs must not depend.
    bool same_pages = !block.starts_page;
    const std::size_t fields = plan_.field_count;
    for (std::size_t index = 0; index < fields; ++index) {
        const Lane& lane = scanner_.lane(index);
        const bool present = (lane.present & sample) != 0;
        const Segment* const segment = present ? lane.first.segment : nullptr;
        same_pages = std::exchange(last_segments_[index], segment) == segment && same_pages;
        std::byte* const column = present ? lane.first.address : nullptr;
        const std::size_t stride = present ? lane.stride : 0;
        for (std::uint32_t run = before; run < size; ++run) {
            columns_[run * fields + index] = column + firsts[run] * stride;
        }
    }
    runs_.size = size;
    if (same_pages && before != 0 && size == before + 1) {
        join_last_runs();
    }
}

// Joins them if the second starts where the first ends, in every field.
void RunBuffer::join_last_runs() noexcept {
    const std::size_t first = runs_.size - 2;
    const std::size_t fields = plan_.field_count;
    const std::size_t count = counts_[first];
    bool adjacent = entities_[first] + count == entities_[first + 1];
    for (std::size_t index = 0; adjacent && index < fields; ++index) {
        const auto* const column = static_cast<std::byte*>(columns_[first * fields + index]);
        const std::size_t size = column != nullptr ? plan_.terms[index].component->cell_size : 0;
        adjacent = column + count * size == columns_[(first + 1) * fields + index];
    }
    if (adjacent) {
        counts_[first] += counts_[first + 1];
        --runs_.size;
    }
}

void RunBuffer::add_single_rows() noexcept {
    Block& block = scanner_.block();
    const Word sample = block.matches[lowest_bit(block.words)];
    std::uint32_t rows[capacity];
    std::uint32_t count = 0;
    const Entity** const entities = entities_ + runs_.size;
    const Entity* const first_entity = block.entities;
    Word words = block.words;
    for (; words != 0 && runs_.size + count + block_rows <= capacity; words &= words - 1) {
        const std::uint32_t first_row = lowest_bit(words) * block_rows;
        for_each_bit(block.matches[lowest_bit(words)], [&](std::uint32_t row) {
            entities[count] = first_entity + first_row + row;
            rows[count++] = first_row + row;
        });
    }
    block.words = words;

    const std::size_t fields = plan_.field_count;
    for (std::size_t index = 0; index < fields; ++index) {
        const Lane& lane = scanner_.lane(index);
        void** const column = columns_.data() + runs_.size * fields + index;
        const auto fill = [&](auto value_of) {
            for (std::uint32_t at = 0; at < count; ++at) {
                column[at * fields] = value_of(rows[at]);
            }
        };
        const Component* const component = plan_.terms[index].component;
        std::byte* const first = lane.first.address;
        const std::size_t stride = lane.stride;
        const bool aligned = lane.kind == Lane::Kind::aligned;
        if (!aligned || (sample & ~lane.present) != 0) {
            fill([&](std::uint32_t row) -> void* {
                if ((lane.present & bit(row)) == 0) {
                    return nullptr;
                }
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

#include "query/spread.hpp"

namespace varve::detail {
namespace {

// Enough tasks to keep many threads even, none so small that its own cost shows or so large that
// the last holds the others up. Changing this changes the ids that parallel systems get.
std::uint32_t rows_per_task(std::uint32_t rows) noexcept {
    const std::uint32_t share = std::clamp<std::uint32_t>((rows + 63) / 64, 1, 4 * page_rows);
    return share > block_rows ? narrow(round_up(share, block_rows)) : share;
}

} // namespace

void Spread::fill(Walker& walker) {
    chunks_.clear();
    entities_.clear();
    counts_.clear();
    run_ends_.clear();
    columns_.clear();
    strides_.clear();
    rows_ = 0;
    fields_ = walker.plan.field_count;
    for (const PlanTerm& term : std::span(walker.plan.terms).first(fields_)) {
        strides_.push_back(term.component != nullptr ? term.component->cell_size : 0);
    }
    if (walker.is_listed()) {
        // Its chunks follow each other in its own arrays, which need no copy.
        for (; walker.advance(); rows_ += walker.size) {
            if (chunks_.empty()) {
                chunks_.push_back({walker});
            }
        }
        for (Chunk& chunk : chunks_) {
            chunk.runs.size = rows_;
        }
    } else {
        while (walker.advance()) {
            add_chunk(walker);
        }
        for (Chunk& chunk : chunks_) {
            chunk.runs.entities = entities_.data() + chunk.first_run;
            chunk.runs.counts = counts_.data() + chunk.first_run;
            chunk.runs.columns = columns_.data() + chunk.first_run * fields_;
            chunk.runs.strides =
                chunk.runs.strides ? strides_.data() + chunk.first_stride : nullptr;
        }
    }
    walker.find_levels(level_ends_);
    cut(level_ends_.empty() ? std::span<const std::uint32_t>(&rows_, 1) : level_ends_);
}

void Spread::add_chunk(const Runs& runs) {
    chunks_.push_back({runs, rows_, narrow(entities_.size())});
    if (runs.strides != nullptr) {
        chunks_.back().first_stride = narrow(strides_.size());
        strides_.insert(strides_.end(), runs.strides, runs.strides + fields_);
    }
    entities_.insert(entities_.end(), runs.entities, runs.entities + runs.size);
    columns_.insert(columns_.end(), runs.columns, runs.columns + runs.size * fields_);
    counts_.insert(counts_.end(), runs.counts, runs.counts + runs.size);
    if (runs.single_rows) {
        run_ends_.resize(counts_.size());
        rows_ += runs.size;
        return;
    }
    for (const std::uint32_t count : std::span(runs.counts, runs.size)) {
        run_ends_.push_back(rows_ += count);
    }
}

// Depths with few rows are strung together in one task, so that a chain is not a task for each row.
void Spread::cut(std::span<const std::uint32_t> level_ends) {
    const std::uint32_t share = rows_per_task(rows_);
    task_ends_.clear();
    wave_ends_.clear();
    std::uint32_t first = 0;
    bool can_extend = false;
    for (const std::uint32_t end : level_ends) {
        if (end - first > share) {
            while (first != end) {
                first += std::min(share, end - first);
                task_ends_.push_back(first);
            }
            wave_ends_.push_back(narrow(task_ends_.size()));
            can_extend = false;
        } else if (end != first && std::exchange(can_extend, true)) {
            task_ends_.back() = end;
        } else if (end != first) {
            task_ends_.push_back(end);
            wave_ends_.push_back(narrow(task_ends_.size()));
        }
        first = end;
    }
}

std::uint32_t Spread::next_piece(std::uint32_t row, std::uint32_t end,
                                 Piece& piece) const noexcept {
    const Chunk& chunk = std::ranges::upper_bound(chunks_, row, {}, &Chunk::first_row)[-1];
    Runs& runs = piece.runs;
    runs = chunk.runs;
    const auto keep = [&](std::size_t first, std::size_t count) {
        runs.entities += first;
        runs.counts += runs.single_rows ? 0 : first;
        runs.columns += first * fields_;
        runs.size = narrow(count);
    };
    if (runs.single_rows) {
        keep(row - chunk.first_row, std::min(end, chunk.first_row + runs.size) - row);
        return runs.size;
    }
    const std::span ends(run_ends_.data() + chunk.first_run, runs.size);
    const auto first = std::ranges::upper_bound(ends, row);
    const auto last = std::ranges::upper_bound(ends, end);
    keep(static_cast<std::size_t>(first - ends.begin()), static_cast<std::size_t>(last - first));
    const std::uint32_t skipped = row - (*first - runs.counts[0]);
    if (skipped == 0 && first != last) {
        return last[-1] - row;
    }
    piece.entities = runs.entities[0] + skipped;
    piece.count = std::min(end, *first) - row;
    for (std::size_t field = 0; field < fields_; ++field) {
        auto* const column = static_cast<std::byte*>(runs.columns[field]);
        piece.columns[field] =
            column != nullptr ? column + skipped * strides_[chunk.first_stride + field] : nullptr;
    }
    runs.entities = &piece.entities;
    runs.counts = &piece.count;
    runs.columns = piece.columns;
    runs.size = 1;
    return piece.count;
}

} // namespace varve::detail

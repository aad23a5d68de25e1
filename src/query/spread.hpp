#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "query/walker.hpp"

namespace varve::detail {

// All the rows of one open iteration, cut into tasks that threads can visit at once.
//
// One thread drains the walker into it, which also marks what will be written, so the tasks touch
// nothing but their rows. Where it cuts depends only on the number of rows at each depth.
class Spread {
public:
    // The walker has been started, and must stay open for as long as the rows are visited.
    void fill(Walker& walker);

    [[nodiscard]] std::size_t task_count() const noexcept { return task_ends_.size(); }

    // Where each wave of tasks ends. A wave can begin once the one before is done.
    [[nodiscard]] std::span<const std::uint32_t> wave_ends() const noexcept { return wave_ends_; }

    // Calls `visit(const Runs&)` for the rows of one task, in order.
    template <class Visit>
    void visit(std::size_t task, Visit visit) const {
        std::uint32_t row = task != 0 ? task_ends_[task - 1] : 0;
        while (row != task_ends_[task]) {
            Piece piece;
            row += next_piece(row, task_ends_[task], piece);
            visit(piece.runs);
        }
    }

private:
    // What one refill of the walker gave.
    struct Chunk {
        Runs runs;
        std::uint32_t first_row = 0;
        std::uint32_t first_run = 0;
        std::uint32_t first_stride = 0;
    };

    // Whole runs, or a part of one in the arrays here.
    struct Piece {
        Runs runs;
        const Entity* entities;
        std::uint32_t count;
        void* columns[limits::query_terms];
    };

    void add_chunk(const Runs& runs);
    void cut(std::span<const std::uint32_t> level_ends);
    std::uint32_t next_piece(std::uint32_t row, std::uint32_t end, Piece& piece) const noexcept;

    std::vector<Chunk> chunks_;
    std::vector<const Entity*> entities_; // These three are by run.
    std::vector<std::uint32_t> counts_;
    std::vector<std::uint32_t> run_ends_;
    std::vector<void*> columns_;
    std::vector<std::size_t> strides_; // Those of a contiguous run, and then each strided chunk's.
    std::vector<std::uint32_t> level_ends_;
    std::vector<std::uint32_t> task_ends_;
    std::vector<std::uint32_t> wave_ends_;
    std::size_t fields_ = 0;
    std::uint32_t rows_ = 0;
};

} // namespace varve::detail
